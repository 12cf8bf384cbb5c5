import { kindOf } from '@hookjet/errors';
import {
  decodeEventsRecord,
  decodeFact,
  type EventsRecord,
  type Fact,
  originOfFact,
  SHARED,
  standInOf,
} from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import { Broker } from './broker';
import type { Stream } from './namespace';
import { asBuffer } from './requests';
import { type FoundMessage, readMessageInTurn } from './single-messages';
import { type Run, StandInRuns } from './stand-in-runs';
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
  /** Absent if the message is bad data, or only passed on the way to a stand-in. */
  readonly record: EventsRecord | Fact | undefined;
}

const READS_AT_ONCE = 8;

const DECODERS = { events: decodeEventsRecord, facts: decodeFact };

/** A fact that a migration has moved is older than the broker says. */
const firstStored = ({ stream }: HistoryAddress, data: Buffer, time: number): number =>
  (stream === 'facts' ? originOfFact(data)?.time : undefined) ?? time;

/** It throws for a later release's record, which may hold what is looked for. */
function recordIn({ stream }: HistoryAddress, data: Buffer): HistoryEntry['record'] {
  try {
    return DECODERS[stream](data);
  } catch (error) {
    if (kindOf(error) !== 'bad_data') throw error;
    return undefined;
  }
}

/** Reads history without a consumer, so that a search can stop anywhere, and fails fast in an outage. */
@Injectable()
export class HistorySearch {
  constructor(
    private readonly broker: Broker,
    private readonly runs: StandInRuns,
  ) {}

  /** A sequence up to which every message was stored before this time. */
  async lastBefore(address: HistoryAddress, before: number): Promise<number> {
    const { name } = this.broker.namespace[address.stream](address.partition);
    const last = await lastMessageWhere(
      this.broker.manager,
      name,
      await this.broker.stateOf(name),
      ({ data, time }) => firstStored(address, asBuffer(data), time.getTime()) < before,
    );
    return last?.seq ?? 0;
  }

  /** What was first stored up to a time, which may move on meanwhile. Stand-ins come out of order. */
  async *read(
    address: HistoryAddress,
    after: number,
    until: () => number,
  ): AsyncGenerator<HistoryEntry> {
    const stream = this.broker.namespace[address.stream](address.partition);
    let runs: Run[] | undefined;
    for (let from: number | undefined = after; from !== undefined;) {
      const messages = this.messagesAfter(stream, from);
      from = undefined;
      for await (const { sequence, time: storedAt, data } of messages) {
        const standIn = standInOf(data);
        const time = standIn?.origin.time ?? firstStored(address, data, storedAt);
        if (time <= until()) {
          yield { sequence, time, record: recordIn(address, standIn?.record ?? data) };
          continue;
        }
        runs ??= await this.runs.of(stream.name);
        const [runAfter] = runs.find(([, through]) => (through ?? Infinity) > sequence) ?? [];
        if (runAfter === undefined || runAfter > sequence) {
          from = runAfter;
          break;
        }
        yield { sequence, time, record: undefined };
      }
    }
  }

  private async *messagesAfter(
    { name, subject }: Stream,
    after: number,
  ): AsyncGenerator<FoundMessage> {
    for (let last = after; ;) {
      const reads = Array.from({ length: READS_AT_ONCE }, (_, n) =>
        readMessageInTurn(this.broker, SHARED, name, { seq: last + 1 + n, next_by_subj: subject }),
      );
      for (const message of await Promise.all(reads)) {
        if (!message) return;
        // Each sequence in a gap gives the message after the gap.
        if (message.sequence <= last) continue;
        last = message.sequence;
        yield message;
      }
    }
  }
}
