import {
  decodeFrame,
  encodeFact,
  encodeFrame,
  type Frame,
  newStamp,
  type SetAside,
} from '@hookjet/records';
import { Faults, Log, Metrics } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import type { StoredMsg } from 'nats';
import { Counter } from 'prom-client';
import { Broker } from './broker';
import { ignoring, JetStreamCode } from './errors';
import { FactLog, partitionOfFact } from './fact-log';
import { kindOfStream, STREAM_KINDS } from './namespace';
import { overwriteMessage } from './single-messages';

const HEAD_BYTES = 4096;
const REASON_LENGTH = 500;

/** A message that was set aside. */
export interface Copy {
  readonly origin: SetAside;
  readonly data: Buffer;
  /** Where its pieces are in SET_ASIDE. */
  readonly stored: readonly number[];
}

/** A copy that does not fit in a message beside its head is stored in pieces, in order. */
type PieceHead = SetAside & Partial<{ copy: string; piece: number; pieces: number }>;

/** Keeps a message that cannot be processed where an operator can find it, so that it blocks nothing. */
@Injectable()
export class SetAsideStore {
  private readonly counter: Counter<'stream'>;

  constructor(
    private readonly broker: Broker,
    private readonly facts: FactLog,
    private readonly log: Log,
    private readonly faults: Faults,
    metrics: Metrics,
  ) {
    this.counter = new Counter({
      name: 'hookjet_set_aside_total',
      help: 'Messages that could not be processed, by the kind of stream that they were in.',
      labelNames: ['stream'],
      registers: [metrics.registry],
    });
    for (const stream of STREAM_KINDS) this.counter.inc({ stream }, 0);
  }

  /** Counts and logs one whose bytes stay where they are. */
  note(stream: string, sequence: number, reason: string): void {
    this.counter.inc({ stream: kindOfStream(stream) });
    this.log.error({ stream, sequence, reason }, 'a message was set aside');
  }

  async keep(
    { stream, sequence, data }: { stream: string; sequence: number; data: Buffer },
    error: unknown,
    signal: AbortSignal,
  ): Promise<void> {
    const reason = String(error).slice(0, REASON_LENGTH);
    const fact: SetAside = { kind: 'set_aside', stream, sequence, reason, at: Date.now() };
    const size = this.broker.maxMessageBytes - HEAD_BYTES;
    const pieces = Math.ceil(data.length / size) || 1;
    const head: PieceHead = { ...fact, pieces, copy: newStamp() };
    for (let piece = 0; piece < pieces; piece++) {
      const frame = encodeFrame({ ...head, piece }, [
        data.subarray(piece * size).subarray(0, size),
      ]);
      await this.broker.persist(
        () => this.broker.publish(this.broker.namespace.setAside.subject, frame),
        signal,
      );
    }
    await this.facts.record(
      partitionOfFact(fact, this.broker.partitions),
      encodeFact(fact),
      signal,
    );
    this.note(stream, sequence, reason);
  }

  /** The copies that are there now, oldest first. One that a crash cut short was made again. */
  async *copies(): AsyncGenerator<Copy> {
    const state = await this.broker.stateOf(this.broker.namespace.setAside.name);
    const begun = new Map<string, { parts: Map<number, Buffer>; stored: number[] }>();
    let message = await this.from(1);
    for (; message && message.seq <= state.last_seq; message = await this.from(message.seq + 1)) {
      const frame = this.open(message);
      if (!frame) continue;
      const { pieces = 1, piece = 0, copy = '', ...origin } = frame.head;
      const { parts, stored } = begun.get(copy) ?? { parts: new Map<number, Buffer>(), stored: [] };
      parts.set(piece, Buffer.concat(frame.blobs));
      stored.push(message.seq);
      begun.set(copy, { parts, stored });
      if (parts.size < pieces) continue;
      begun.delete(copy);
      yield { origin, data: Buffer.concat([...parts.values()]), stored };
    }
  }

  async remove({ stored }: Copy): Promise<void> {
    for (const sequence of stored)
      await overwriteMessage(this.broker, this.broker.namespace.setAside.name, sequence);
  }

  private open({ data }: StoredMsg): Frame<PieceHead> | undefined {
    try {
      return decodeFrame<PieceHead>(Buffer.from(data));
    } catch (error) {
      this.faults.report(error, 'a copy that was set aside cannot be read');
      return undefined;
    }
  }

  private from(seq: number): Promise<StoredMsg | undefined> {
    const query = { seq, next_by_subj: this.broker.namespace.setAside.subject };
    return this.broker.manager.streams
      .getMessage(this.broker.namespace.setAside.name, query)
      .catch(ignoring(JetStreamCode.noMessage));
  }
}
