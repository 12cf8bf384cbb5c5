import { Injectable } from '@nestjs/common';
import { Bookmarks } from './bookmarks';
import { Broker } from './broker';
import { ignoring, JetStreamCode } from './errors';
import { eventsStream, FACTS, SET_ASIDE } from './layout';

/** A purge stalls its stream while it runs, so a long one is done in steps. */
const PURGE_STEP = 20_000;

/** An append-only stream, and the last sequence that its reader will not need again. */
interface History {
  readonly name: string;
  readThrough(): Promise<number>;
}

const readTo = (name: string, sequence: number): History => ({
  name,
  readThrough: () => Promise.resolve(sequence),
});

/** Trims the append-only streams from their oldest end, and never past their readers. */
@Injectable()
export class StreamTrimmer {
  constructor(
    private readonly broker: Broker,
    private readonly bookmarks: Bookmarks,
  ) {}

  async trim(olderThan: number, projectedSequence: number): Promise<void> {
    const others = [readTo(FACTS.name, projectedSequence), readTo(SET_ASIDE.name, Infinity)];
    for (const history of [...others, ...this.events()]) await this.trimByAge(history, olderThan);
  }

  /** Frees about this much, whatever its age. EVENTS goes last, since it also remembers the ids. */
  async free(bytes: number, projectedSequence: number): Promise<void> {
    const wanted = bytes / this.broker.copies;
    const freed = await this.trimEvenly([readTo(FACTS.name, projectedSequence)], wanted);
    if (freed < wanted) await this.trimEvenly(this.events(), wanted - freed);
  }

  /** Likewise from each of these streams that holds history. Resolves to about how much that freed. */
  async freeEach(excess: ReadonlyMap<string, number>, projectedSequence: number): Promise<number> {
    let freed = 0;
    for (const history of [readTo(FACTS.name, projectedSequence), ...this.events()]) {
      const bytes = excess.get(history.name);
      if (bytes) freed += await this.trimEvenly([history], bytes);
    }
    return freed;
  }

  private events(): History[] {
    return Array.from({ length: this.broker.partitions }, (_, partition) => {
      const { name } = eventsStream(partition);
      const readThrough = async (): Promise<number> => {
        const cursor = await this.bookmarks.finishedThrough(partition);
        if (!cursor) return 0;
        // A cursor from a stream that has since been replaced says nothing about this one.
        const time = await this.timeAt(name, cursor.sequence);
        return time === Date.parse(cursor.time) ? cursor.sequence : 0;
      };
      return { name, readThrough };
    });
  }

  private async trimByAge(history: History, olderThan: number): Promise<void> {
    const state = await this.broker.stateOf(history.name);
    if (state.messages === 0 || Date.parse(state.first_ts) >= olderThan) return;

    // Bisects for the first message to keep.
    let low = state.first_seq;
    let high = Math.min(state.last_seq, await history.readThrough()) + 1;
    while (low < high) {
      const middle = Math.floor((low + high) / 2);
      if (((await this.timeAt(history.name, middle)) ?? Infinity) < olderThan) low = middle + 1;
      else high = middle;
    }
    await this.purge(history, state.first_seq, low);
  }

  /** Takes the same share of each stream's messages, and resolves to about how much that freed. */
  private async trimEvenly(histories: History[], bytes: number): Promise<number> {
    const streams = await Promise.all(
      histories.map(async (history) => ({
        history,
        state: await this.broker.stateOf(history.name),
      })),
    );
    const share = Math.min(1, bytes / streams.reduce((sum, { state }) => sum + state.bytes, 1));
    let freed = 0;
    for (const { history, state } of streams) {
      const wanted = state.first_seq + Math.ceil(state.messages * share);
      const keepFrom = Math.min(wanted, (await history.readThrough()) + 1);
      if (keepFrom <= state.first_seq) continue;
      await this.purge(history, state.first_seq, keepFrom);
      freed += ((keepFrom - state.first_seq) * state.bytes) / state.messages;
    }
    return freed;
  }

  private async purge({ name }: History, first: number, keepFrom: number): Promise<void> {
    for (let seq = first; seq < keepFrom;) {
      seq = Math.min(seq + PURGE_STEP, keepFrom);
      await this.broker.manager.streams.purge(name, { seq });
    }
  }

  private async timeAt(stream: string, seq: number): Promise<number | undefined> {
    const stored = await this.broker.manager.streams
      .getMessage(stream, { seq })
      .catch(ignoring(JetStreamCode.noMessage));
    return stored?.time.getTime();
  }
}
