import { encodeFact, encodeFrame, type SetAside } from '@hookjet/records';
import { Log, Metrics } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import { Counter } from 'prom-client';
import { Broker } from './broker';
import { FactLog } from './fact-log';
import { SET_ASIDE } from './layout';

const KINDS = ['events', 'held', 'dispatch', 'queue', 'facts'];
const HEAD_BYTES = 4096;
const REASON_LENGTH = 500;

/** Keeps a message that cannot be processed where an operator can find it, so that it blocks nothing. */
@Injectable()
export class SetAsideStore {
  private readonly counter: Counter<'stream'>;

  constructor(
    private readonly broker: Broker,
    private readonly facts: FactLog,
    private readonly log: Log,
    metrics: Metrics,
  ) {
    this.counter = new Counter({
      name: 'hookjet_set_aside_total',
      help: 'Messages that could not be processed, by the kind of stream that they were in.',
      labelNames: ['stream'],
      registers: [metrics.registry],
    });
    for (const stream of KINDS) this.counter.inc({ stream }, 0);
  }

  /** Counts and logs one whose bytes stay where they are. */
  note(stream: string, sequence: number, reason: string): void {
    this.counter.inc({
      stream: KINDS.find((kind) => stream.toLowerCase().includes(kind)) ?? 'facts',
    });
    this.log.error({ stream, sequence, reason }, 'a message was set aside');
  }

  async keep(
    { stream, sequence, data }: { stream: string; sequence: number; data: Buffer },
    error: unknown,
    signal: AbortSignal,
  ): Promise<void> {
    const reason = String(error).slice(0, REASON_LENGTH);
    const fact: SetAside = { kind: 'set_aside', stream, sequence, reason, at: Date.now() };
    const copy = encodeFrame(fact, [data.subarray(0, this.broker.maxMessageBytes - HEAD_BYTES)]);
    await this.broker.persist(() => this.broker.publish(SET_ASIDE.subject, copy), signal);
    await this.facts.record(encodeFact(fact), signal);
    this.note(stream, sequence, reason);
  }
}
