import { kindOf } from '@hookjet/errors';
import {
  decodeEventsRecord,
  decodeFact,
  type EventsRecord,
  type Fact,
  originOfFact,
  SHARED,
} from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import { Broker } from './broker';
import { eventsStream, factsStream } from './layout';
import { asBuffer } from './requests';
import { readMessageInTurn } from './single-messages';
import { lastMessageWhere } from './stored-messages';

/** One partition's EVENTS or FACTS. */
export interface HistoryAddress {
  readonly partition: number;
  readonly stream: 'events' | 'facts';
}

export interface HistoryEntry {
  readonly sequence: number;
  /** When it was first stored. */
  readonly time: number;
  /** Absent if the message is bad data. */
  readonly record: EventsRecord | Fact | undefined;
}

const READS_AT_ONCE = 8;

const STREAMS = {
  events: { of: eventsStream, decode: decodeEventsRecord },
  facts: { of: factsStream, decode: decodeFact },
};

/** A fact that a migration has moved is older than the broker says. */
const firstStored = ({ stream }: HistoryAddress, data: Buffer, time: number): number =>
  (stream === 'facts' ? originOfFact(data)?.time : undefined) ?? time;

/** It throws for a later release's record, which may hold what is looked for. */
function recordIn({ stream }: HistoryAddress, data: Buffer): HistoryEntry['record'] {
  try {
    return STREAMS[stream].decode(data);
  } catch (error) {
    if (kindOf(error) !== 'bad_data') throw error;
    return undefined;
  }
}

/** Reads history without a consumer, so that a search can stop anywhere, and fails fast in an outage. */
@Injectable()
export class HistorySearch {
  constructor(private readonly broker: Broker) {}

  /** A sequence up to which every message was stored before this time. */
  async lastBefore(address: HistoryAddress, before: number): Promise<number> {
    const { name } = STREAMS[address.stream].of(address.partition);
    const last = await lastMessageWhere(
      this.broker.manager,
      name,
      await this.broker.stateOf(name),
      ({ data, time }) => firstStored(address, asBuffer(data), time.getTime()) < before,
    );
    return last?.seq ?? 0;
  }

  /** In order, to the end of the stream. */
  async *read(address: HistoryAddress, after: number): AsyncGenerator<HistoryEntry> {
    const { name, subject } = STREAMS[address.stream].of(address.partition);
    for (let last = after; ;) {
      const reads = Array.from({ length: READS_AT_ONCE }, (_, n) =>
        readMessageInTurn(this.broker, SHARED, name, { seq: last + 1 + n, next_by_subj: subject }),
      );
      for (const message of await Promise.all(reads)) {
        if (!message) return;
        const { sequence, time, data } = message;
        // Each sequence in a gap gives the message after the gap.
        if (sequence <= last) continue;
        last = sequence;
        yield { sequence, time: firstStored(address, data, time), record: recordIn(address, data) };
      }
    }
  }
}
