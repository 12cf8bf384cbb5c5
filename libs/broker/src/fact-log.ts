import { kindOf } from '@hookjet/errors';
import { decodeFact, encodeFact, type Fact } from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import { Broker } from './broker';
import type { Message } from './consumer';
import { ignoring, JetStreamCode } from './errors';
import { FACTS } from './layout';
import { cursorAt, NatsLogReader } from './log-reader';
import type { Cursor } from './partition-streams';
import { publishPromptly } from './publish-promptly';

export type FactCursor = Cursor;

export interface FactEntry {
  readonly sequence: number;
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

function entryOf({ sequence, time, data }: Message): FactEntry {
  try {
    return { sequence, time, bytes: data.length, fact: decodeFact(data) };
  } catch (error) {
    if (kindOf(error) !== 'bad_data') throw error;
    return { sequence, time, bytes: data.length, fact: undefined, reason: String(error) };
  }
}

/** As much as can be read. Only then does it throw for a message that has to wait. */
function* batchOf(messages: readonly Message[]): Generator<FactBatch> {
  const entries: FactEntry[] = [];
  try {
    for (const message of messages) entries.push(entryOf(message));
  } finally {
    const last = messages[entries.length - 1];
    if (last) yield { entries, cursor: cursorAt(last), pending: last.pending };
  }
}

/** FACTS: what fan-out decided and what became of each delivery. */
@Injectable()
export class FactLog {
  constructor(private readonly broker: Broker) {}

  /** For a caller who is waiting: fails fast if the broker is away. */
  async append(fact: Fact): Promise<number> {
    return (await publishPromptly(this.broker, FACTS.subject, encodeFact(fact))).seq;
  }

  /** For a worker: waits out any outage, until `signal` aborts. */
  async record(frame: Buffer, signal: AbortSignal): Promise<void> {
    await this.broker.persist(() => this.broker.publish(FACTS.subject, frame), signal);
  }

  /** Nothing if it has been trimmed. */
  async get(seq: number): Promise<Buffer | undefined> {
    const stored = await this.broker.manager.streams
      .getMessage(FACTS.name, { seq })
      .catch(ignoring(JetStreamCode.noMessage));
    return stored && Buffer.from(stored.data);
  }

  async lastSequence(): Promise<number> {
    return (await this.broker.stateOf(FACTS.name)).last_seq;
  }

  async isEmpty(): Promise<boolean> {
    return (await this.broker.stateOf(FACTS.name)).messages === 0;
  }

  /** Every fact after the cursor, in order, until `signal` aborts. No batch is empty. */
  async *read(after: FactCursor | undefined, signal: AbortSignal): AsyncGenerator<FactBatch> {
    const reader = new NatsLogReader(this.broker, FACTS.name, after);
    const close = (): void => void reader.close();
    signal.addEventListener('abort', close);
    try {
      while (!signal.aborted) yield* batchOf(await reader.next());
    } finally {
      signal.removeEventListener('abort', close);
      close();
    }
  }
}
