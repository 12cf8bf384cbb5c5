import { kindOf } from '@hookjet/errors';
import { decodeFactAndOrigin, encodeFact, type Fact } from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import { Broker } from './broker';
import { followHistory, type HistoryMessage } from './follow-history';
import type { Following } from './follow-stream';
import { HistoryReach } from './history-reach';
import { partitionOfStream } from './namespace';
import type { Cursor } from './partition-streams';
import { publishPromptly } from './publish-promptly';
import { cursorAt, cursorOf, isAt, lastMessageWhere, messageAt } from './stored-messages';

export type FactCursor = Cursor;

/** The place of a fact that has just been stored. */
export interface FactPosition {
  readonly partition: number;
  readonly sequence: number;
}

export interface FactEntry extends FactPosition {
  /** When it was first stored. */
  readonly time: number;
  readonly bytes: number;
  /** Absent if the message is bad data; `reason` then says why. */
  readonly fact: Fact | undefined;
  readonly reason?: string;
}

export interface FactBatch {
  readonly entries: readonly FactEntry[];
  readonly cursor: FactCursor;
  /** How many facts lay beyond this batch when it was sent. */
  readonly pending: number;
}

/** For a stream that was restored on another server, whose clock may differ. */
const CLOCK_SKEW_MS = 5000;

/** Of a fact that is about one partition's workspaces. One that is about none goes to partition 0. */
export function partitionOfFact(fact: Fact, partitions: number): number {
  if (fact.kind === 'set_aside') return partitionOfStream(fact.stream) ?? 0;
  const first =
    fact.kind === 'pack'
      ? (fact.decisions[0] ?? fact.deliveries[0]?.delivery)
      : (fact.endpoints[0] ?? fact.deliveries[0]?.delivery);
  return (first?.workspace ?? 0) % partitions || 0;
}

function entryOf(partition: number, message: HistoryMessage): FactEntry {
  const { sequence, data, storedAt: time = message.time } = message;
  try {
    const { fact, origin } = decodeFactAndOrigin(data);
    return { partition, sequence, time: origin?.time ?? time, bytes: data.length, fact };
  } catch (error) {
    if (kindOf(error) !== 'bad_data') throw error;
    return {
      partition,
      sequence,
      time,
      bytes: data.length,
      fact: undefined,
      reason: String(error),
    };
  }
}

/** As much as can be read. Only then does it throw for a message that has to wait. */
function* batchOf(partition: number, messages: readonly HistoryMessage[]): Generator<FactBatch> {
  const entries: FactEntry[] = [];
  try {
    for (const message of messages) entries.push(entryOf(partition, message));
  } finally {
    const last = messages[entries.length - 1];
    if (last) yield { entries, cursor: cursorAt(last), pending: last.pending };
  }
}

/** FACTS: what fan-out decided and what became of each delivery, in a stream for each partition. */
@Injectable()
export class FactLog {
  constructor(
    private readonly broker: Broker,
    private readonly reach: HistoryReach,
  ) {}

  /** For a caller who is waiting: fails fast if the broker is away. */
  async append(fact: Fact): Promise<FactPosition> {
    const partition = partitionOfFact(fact, this.broker.partitions);
    const { subject } = this.broker.namespace.facts(partition);
    const { seq } = await publishPromptly(this.broker, subject, encodeFact(fact));
    return { partition, sequence: seq };
  }

  /** For accepted work: waits out any outage, until `signal` aborts. */
  async record(partition: number, frame: Buffer, signal: AbortSignal): Promise<void> {
    const { subject } = this.broker.namespace.facts(partition);
    await this.broker.persist(() => this.broker.publish(subject, frame), signal);
  }

  streamOf(partition: number): string {
    return this.broker.namespace.facts(partition).name;
  }

  /** By the name of its stream. Nothing if it has been trimmed, or was left behind in another namespace. */
  async get(stream: string, sequence: number): Promise<Buffer | undefined> {
    if (!this.broker.namespace.owns(stream)) return undefined;
    const stored = await messageAt(this.broker.manager, stream, sequence);
    return stored && Buffer.from(stored.data);
  }

  async lastSequence(partition: number): Promise<number> {
    return (await this.broker.stateOf(this.streamOf(partition))).last_seq;
  }

  async isEmpty(partition: number): Promise<boolean> {
    return (await this.broker.stateOf(this.streamOf(partition))).messages === 0;
  }

  /**
   * The cursor itself, unless its stream has been made anew or restored from an older copy. Then that
   * is reported, and this is where to read from instead.
   */
  async verify(partition: number, cursor: FactCursor): Promise<FactCursor | undefined> {
    const { name } = this.broker.namespace.facts(partition);
    const stored = await messageAt(this.broker.manager, name, cursor.sequence);
    if (stored && isAt(stored, cursor)) return cursor;
    const state = await this.broker.stateOf(name);
    if (!stored && state.last_seq >= cursor.sequence) return cursor;
    this.broker.reportLoss([name]);
    const before = Date.parse(cursor.time) - CLOCK_SKEW_MS;
    const last = await lastMessageWhere(
      this.broker.manager,
      name,
      state,
      ({ time }) => time.getTime() < before,
    );
    return last && cursorOf(last);
  }

  /** The facts, in order. No batch is empty. */
  async *read(partition: number, following: Following = {}): AsyncGenerator<FactBatch> {
    for await (const messages of followHistory(
      { broker: this.broker, reach: this.reach },
      this.streamOf(partition),
      following,
    )) {
      yield* batchOf(partition, messages);
    }
  }
}
