import { originOfFact } from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import type { StoredMsg } from 'nats';
import { Bookmarks } from './bookmarks';
import { Broker } from './broker';
import { eventsStream, factsStream, SET_ASIDE } from './layout';
import { asBuffer } from './requests';
import { lastMessageWhere, messageAt } from './stored-messages';

/** A purge stalls its stream while it runs, so a long one is done in steps. */
const PURGE_STEP = 20_000;

/** An append-only stream, and the last sequence that its reader will not need again. */
interface History {
  readonly name: string;
  readThrough(): Promise<number>;
  /** For messages that can be older than the broker says. */
  timeOf?(this: void, message: StoredMsg): number;
}

/** By partition, the last fact that the log will not need again. */
type Projected = ReadonlyMap<number, number>;

const brokerTime = ({ time }: StoredMsg): number => time.getTime();
const factTime = (message: StoredMsg): number =>
  originOfFact(asBuffer(message.data))?.time ?? brokerTime(message);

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

  async trim(olderThan: number, projected: Projected): Promise<void> {
    const others = [...this.facts(projected), readTo(SET_ASIDE.name, Infinity)];
    for (const history of [...others, ...this.events()]) await this.trimByAge(history, olderThan);
  }

  /** Frees about this much, whatever its age. EVENTS goes last, since it also remembers the ids. */
  async free(bytes: number, projected: Projected): Promise<void> {
    const wanted = bytes / this.broker.copies;
    const freed = await this.trimEvenly(this.facts(projected), wanted);
    if (freed < wanted) await this.trimEvenly(this.events(), wanted - freed);
  }

  /** Likewise from each of these streams that holds history. Resolves to about how much that freed. */
  async freeEach(excess: ReadonlyMap<string, number>, projected: Projected): Promise<number> {
    let freed = 0;
    for (const history of [...this.facts(projected), ...this.events()]) {
      const bytes = excess.get(history.name);
      if (bytes) freed += await this.trimEvenly([history], bytes);
    }
    return freed;
  }

  private facts(projected: Projected): History[] {
    return Array.from({ length: this.broker.partitions }, (_, partition) => ({
      ...readTo(factsStream(partition).name, projected.get(partition) ?? 0),
      timeOf: factTime,
    }));
  }

  private events(): History[] {
    return Array.from({ length: this.broker.partitions }, (_, partition) => {
      const { name } = eventsStream(partition);
      const readThrough = async (): Promise<number> => {
        const cursor = await this.bookmarks.finishedThrough(partition);
        if (!cursor) return 0;
        // A cursor from a stream that has since been replaced says nothing about this one.
        const stored = await messageAt(this.broker.manager, name, cursor.sequence);
        return stored?.time.getTime() === Date.parse(cursor.time) ? cursor.sequence : 0;
      };
      return { name, readThrough };
    });
  }

  private async trimByAge(history: History, olderThan: number): Promise<void> {
    const { name, timeOf = brokerTime } = history;
    const { manager } = this.broker;
    const isOld = (message: StoredMsg): boolean => timeOf(message) < olderThan;
    const { messages, first_seq, last_seq } = await this.broker.stateOf(name);
    const first = messages > 0 && (await messageAt(manager, name, first_seq));
    if (!first || !isOld(first)) return;

    const range = { first_seq, last_seq: Math.min(last_seq, await history.readThrough()) };
    const last = await lastMessageWhere(manager, name, range, isOld);
    if (last) await this.purge(history, first_seq, last.seq + 1);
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
}
