import { kindOf } from '@hookjet/errors';
import {
  type AcceptedEvent,
  decodeEventsRecord,
  FIRST_VERSION,
  isStamp,
  SHARED,
  versionOf,
} from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import { Bookmarks } from './bookmarks';
import { Broker } from './broker';
import { followHistory } from './follow-history';
import { type Following, followStream } from './follow-stream';
import { HistoryReach } from './history-reach';
import type { Cursor } from './partition-streams';
import { asBuffer } from './requests';
import { readMessageInTurn } from './single-messages';
import { cursorAt, cursorOf, lastMessageWhere } from './stored-messages';

export interface EventBatch {
  readonly events: readonly AcceptedEvent[];
  readonly bytes: number;
  /** Of the last message read. */
  readonly sequence: number;
  /** Where to read from next time. It stays before a later release's record, which was skipped. */
  readonly cursor: Cursor | undefined;
}

/** An event is stamped a moment before it is stored, and by another clock. */
const STAMPED_EARLIER_MS = 5000;

const isSound = ({ head }: AcceptedEvent): boolean =>
  isStamp(head.acceptance) && Number.isSafeInteger(head.workspace);

/** Bad data gives none, since fan-out sets it aside. A later release's record gives `undefined`. */
function eventsIn(frame: Buffer): readonly AcceptedEvent[] | undefined {
  try {
    const record = decodeEventsRecord(frame);
    return record.kind === 'events' ? record.events.filter(isSound) : [];
  } catch (error) {
    const kind = kindOf(error);
    if (kind === 'own_fault') throw error;
    return kind === 'bad_data' ? [] : undefined;
  }
}

const isFirstFormat = ({ data }: { data: Uint8Array }): boolean =>
  versionOf(asBuffer(data)) === FIRST_VERSION;

/** EVENTS as the log reads it, for each event's content. */
@Injectable()
export class EventContents {
  constructor(
    private readonly broker: Broker,
    private readonly bookmarks: Bookmarks,
    private readonly reach: HistoryReach,
  ) {}

  /** It leaves out what the first release stored: no delivery's row waits for that, having its body whole. */
  async *read(partition: number, { after, signal }: Following = {}): AsyncGenerator<EventBatch> {
    const { name } = this.broker.namespace.events(partition);
    let cursor = after ?? (await this.endOfFirstFormat(name));
    if (cursor !== after) yield { events: [], bytes: 0, sequence: cursor?.sequence ?? 0, cursor };
    let hasSkipped = false;
    const { broker, reach } = this;
    for await (const messages of followHistory({ broker, reach }, name, {
      after: cursor,
      signal,
    })) {
      const batch = { events: [] as AcceptedEvent[], bytes: 0, sequence: 0 };
      for (const message of messages) {
        const events = isFirstFormat(message) ? [] : eventsIn(message.data);
        batch.events.push(...(events ?? []));
        batch.bytes += message.data.length;
        batch.sequence = message.sequence;
        hasSkipped ||= !events;
        if (!hasSkipped) cursor = cursorAt(message);
      }
      yield { ...batch, cursor };
    }
  }

  /** What the first release stored, which comes before all else. */
  async *readFirstFormat(
    partition: number,
    after?: Cursor,
  ): AsyncGenerator<Pick<EventBatch, 'events' | 'cursor'>> {
    const { name } = this.broker.namespace.events(partition);
    const end = (await this.endOfFirstFormat(name))?.sequence ?? 0;
    if (end <= (after?.sequence ?? 0)) return;
    for await (const messages of followStream(this.broker, name, { after })) {
      const last = messages.at(-1);
      const events = messages.filter(isFirstFormat).flatMap(({ data }) => eventsIn(data) ?? []);
      yield { events, cursor: last && cursorAt(last) };
      if (!last || last.sequence >= end) return;
    }
  }

  /** Whether the partition has any message beyond this sequence. */
  async hasAfter(partition: number, sequence: number): Promise<boolean> {
    return (await this.timeAfter(partition, sequence)) < Infinity;
  }

  /** Fan-out has finished with every event that was accepted before this time. */
  async fannedOutBefore(): Promise<number> {
    let time = Date.now();
    for (let partition = 0; partition < this.broker.partitions; partition++) {
      const finished = await this.bookmarks.finishedThrough(partition);
      time = Math.min(time, await this.timeAfter(partition, finished?.sequence ?? 0));
    }
    return time - STAMPED_EARLIER_MS;
  }

  private async timeAfter(partition: number, sequence: number): Promise<number> {
    const { name, subject } = this.broker.namespace.events(partition);
    const query = { seq: sequence + 1, next_by_subj: subject };
    return (await readMessageInTurn(this.broker, SHARED, name, query))?.time ?? Infinity;
  }

  private async endOfFirstFormat(name: string): Promise<Cursor | undefined> {
    const last = await lastMessageWhere(
      this.broker.manager,
      name,
      await this.broker.stateOf(name),
      isFirstFormat,
    );
    return last && cursorOf(last);
  }
}
