import { once } from 'node:events';
import { type ServerDuplexStream, status, type StatusObject } from '@grpc/grpc-js';
import { invalid } from '@hookjet/payload';
import type { Reading } from '../checker';
import type { IngestService } from '../ingest.service';
import { isRefused, onTheWire, type WireResult } from '../result';
import { readEventMessage } from './decode-events';
import { headersOf, statusOf } from './grpc-status';

export type StreamCall = ServerDuplexStream<Buffer, WireResult>;

/** At most this much waits while the previous lot is being stored. */
const WINDOW_EVENTS = 500;
const WINDOW_BYTES = 2 * 1024 * 1024;

const NO_KEY_FOR_STREAMS = invalid([
  {
    location: 'Idempotency-Key',
    message: 'is not for streams: give each event an idempotency_key',
  },
]);
const STOPPING = { code: status.UNAVAILABLE, details: 'The server is stopping' };

/**
 * One streaming call. What arrives while a lot is being stored becomes the next lot. Reading pauses
 * when that is full, and HTTP/2 flow control then holds the producer back.
 */
export class EventStream {
  private waiting: Reading[] = [];
  private waitingBytes = 0;
  private ended = false;
  private stopping = false;
  private wake: () => void = () => undefined;
  private readonly cancelled = new AbortController();

  constructor(
    private readonly call: StreamCall,
    private readonly ingest: IngestService,
  ) {}

  async run(): Promise<void> {
    this.call.once('cancelled', () => {
      this.cancelled.abort();
      this.stop();
    });
    const failure =
      this.call.metadata.get('idempotency-key').length > 0
        ? statusOf(NO_KEY_FOR_STREAMS)
        : await this.pump();
    if (this.call.cancelled) return;
    // grpc-js sends an error's status once the results before it have been written.
    if (failure) this.call.emit('error', failure);
    else this.call.end();
  }

  /** The lot being stored is still answered. An event that got no result was not stored. */
  stop(): void {
    this.stopping = true;
    this.wake();
  }

  private async pump(): Promise<Partial<StatusObject> | undefined> {
    this.call.on('data', (message: Buffer) => this.take(message));
    this.call.once('end', () => {
      this.ended = true;
      this.wake();
    });
    while (!this.stopping && !this.call.cancelled) {
      if (this.waiting.length === 0) {
        if (this.ended) return undefined;
        await new Promise<void>((resolve) => (this.wake = resolve));
        continue;
      }
      const lot = this.waiting;
      this.waiting = [];
      this.waitingBytes = 0;
      this.call.resume();
      // Checked for each lot, so that deleting a key also ends its streams.
      const caller = await this.ingest.authenticate('grpc', headersOf(this.call.metadata));
      if (isRefused(caller)) return statusOf(caller);
      for (const result of await this.ingest.publishEach(caller, lot))
        this.call.write(onTheWire(result));
      if (this.call.writableNeedDrain) {
        await once(this.call, 'drain', { signal: this.cancelled.signal }).catch(() => this.stop());
      }
    }
    return STOPPING;
  }

  private take(message: Buffer): void {
    const reading = readEventMessage(message, this.ingest.limits);
    this.waiting.push(reading);
    if (!isRefused(reading)) this.waitingBytes += reading.size;
    if (this.waiting.length >= WINDOW_EVENTS || this.waitingBytes >= WINDOW_BYTES)
      this.call.pause();
    this.wake();
  }
}
