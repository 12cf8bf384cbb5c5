import { Injectable } from '@nestjs/common';
import { Bookmarks } from './bookmarks';
import { Broker } from './broker';
import { ignoring, JetStreamCode } from './errors';
import { eventsStream, FACTS, SET_ASIDE } from './layout';

/** A purge stalls its stream while it runs, so a long one is done in steps. */
const PURGE_STEP = 20_000;

/** Trims the append-only streams by age, and never past their readers. */
@Injectable()
export class StreamTrimmer {
  constructor(
    private readonly broker: Broker,
    private readonly bookmarks: Bookmarks,
  ) {}

  async trim(olderThan: number, projectedSequence: number): Promise<void> {
    await this.trimStream(FACTS.name, olderThan, () => Promise.resolve(projectedSequence));
    await this.trimStream(SET_ASIDE.name, olderThan, () => Promise.resolve(Infinity));
    for (let partition = 0; partition < this.broker.partitions; partition++) {
      const { name } = eventsStream(partition);
      await this.trimStream(name, olderThan, async () => {
        const cursor = await this.bookmarks.finishedThrough(partition);
        if (!cursor) return 0;
        // A cursor from a stream that has since been replaced says nothing about this one.
        const time = await this.timeAt(name, cursor.sequence);
        return time === Date.parse(cursor.time) ? cursor.sequence : 0;
      });
    }
  }

  private async trimStream(
    stream: string,
    olderThan: number,
    readThrough: () => Promise<number>,
  ): Promise<void> {
    const { state } = await this.broker.manager.streams.info(stream);
    if (state.messages === 0 || Date.parse(state.first_ts) >= olderThan) return;

    // Bisects for the first message to keep.
    let low = state.first_seq;
    let high = Math.min(state.last_seq, await readThrough()) + 1;
    while (low < high) {
      const middle = Math.floor((low + high) / 2);
      if (((await this.timeAt(stream, middle)) ?? Infinity) < olderThan) low = middle + 1;
      else high = middle;
    }
    for (let seq = state.first_seq; seq < low;) {
      seq = Math.min(seq + PURGE_STEP, low);
      await this.broker.manager.streams.purge(stream, { seq });
    }
  }

  private async timeAt(stream: string, seq: number): Promise<number | undefined> {
    const stored = await this.broker.manager.streams
      .getMessage(stream, { seq })
      .catch(ignoring(JetStreamCode.noMessage));
    return stored?.time.getTime();
  }
}
