import type { FrameParts } from '@hookjet/records';
import { createInbox, type Msg, type MsgHdrs, type NatsConnection } from 'nats';
import type { Link } from './ensure-streams';
import { BrokerUnavailable } from './errors';
import { publishParts } from './publish-parts';

const TICK_MS = 500;
/** Counted in ticks, so that a stalled process does not mistake its own stall for the broker's. */
const TIMEOUT_TICKS = 9;
const NO_RESPONDERS = 503;

export type Outgoing = Uint8Array | FrameParts;

interface Pending {
  readonly tick: number;
  resolve(data: Buffer): void;
  reject(error: Error): void;
}

export function asBuffer(data: Uint8Array): Buffer {
  return Buffer.from(data.buffer, data.byteOffset, data.byteLength);
}

/** Request and reply for the hot path: the client's own costs a timer and a random id for each. */
export class Requests {
  private readonly connection: NatsConnection;
  private readonly prefix: string;
  /**
   * Not a Map: one that churns leaves a chain of old tables behind, which keeps every answered
   * request, and all that waited for it, alive until a full garbage collection.
   */
  private pending: Record<number, Pending> = {};
  private nextId = 0;
  private tick = 0;
  private timer?: NodeJS.Timeout;

  constructor({ connection, namespace }: Link) {
    this.connection = connection;
    this.prefix = `${createInbox(namespace.inboxPrefix)}.`;
    connection.subscribe(`${this.prefix}*`, {
      callback: (error, message) => {
        if (!error) this.answer(message);
      },
    });
  }

  send(subject: string, data: Outgoing, headers?: MsgHdrs): Promise<Buffer> {
    return new Promise((resolve, reject) => {
      const id = this.nextId++;
      const options = { reply: this.prefix + id, headers };
      if (data instanceof Uint8Array) this.connection.publish(subject, data, options);
      else publishParts(this.connection, subject, data, options);
      this.pending[id] = { tick: this.tick, resolve, reject };
      this.timer ??= setTimeout(() => this.expire(), TICK_MS);
    });
  }

  failAll(): void {
    const error = new BrokerUnavailable('away', 'the connection to NATS was lost', false);
    for (const request of Object.values(this.pending)) request.reject(error);
    this.pending = {};
  }

  private answer(message: Msg): void {
    const id = Number(message.subject.slice(this.prefix.length));
    const request = this.pending[id];
    if (!request) return;
    delete this.pending[id];
    if (message.headers?.code === NO_RESPONDERS) {
      request.reject(new BrokerUnavailable('away', 'no NATS server holds the stream just now'));
    } else {
      request.resolve(asBuffer(message.data));
    }
  }

  private expire(): void {
    this.tick++;
    for (const [id, request] of Object.entries(this.pending)) {
      if (this.tick - request.tick < TIMEOUT_TICKS) continue;
      delete this.pending[Number(id)];
      request.reject(new BrokerUnavailable('away', 'NATS did not answer in time', false));
    }
    this.timer =
      Object.keys(this.pending).length > 0 ? setTimeout(() => this.expire(), TICK_MS) : undefined;
  }
}
