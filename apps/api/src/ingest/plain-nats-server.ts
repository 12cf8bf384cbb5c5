import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { type CustomTransportStrategy, ServerNats } from '@nestjs/microservices';
import {
  connectToNats,
  isClientInbox,
  Namespace,
  natsConnectionOptions,
  QuorumWatch,
} from '@hookjet/broker';
import { Pairing } from '@hookjet/directory';
import { type NestEnvelope, openNestEnvelope, Refusal } from '@hookjet/payload';
import { Settings } from '@hookjet/settings';
import { Log, Readiness } from '@hookjet/telemetry';
import { isRefused, onTheWire, type Result } from './result';
import { RefusalRecorder } from './refusal-recorder';
import { IngestService } from './ingest.service';
import type { PlainRequest } from './nats.controller';
import type { HeaderReader } from '../access';

// The little that is used of the `nats` package.
interface Message {
  readonly data: Uint8Array;
  readonly reply?: string;
  readonly headers?: Iterable<[name: string, values: string[]]>;
  respond(data: string): boolean;
}

interface Subscription {
  drain(): Promise<void>;
}

interface Connection {
  subscribe(subject: string, options: { queue: string; callback: unknown }): Subscription;
  flush(): Promise<void>;
  close(): Promise<void>;
  closed(): Promise<unknown>;
}

const RECONNECT_MS = 500;
const DRAIN_MS = 3000;
const COMPLAINT_INTERVAL_MS = 10_000;

/** Core NATS has no flow control, so requests beyond this much unstored work are refused. */
const MAX_OPEN_BYTES = 64 * 1024 * 1024;
const BYTES_PER_REQUEST = 2048;
const OVERLOADED = new Refusal('BROKER_UNAVAILABLE', 'Too many events are waiting to be stored');

function headersOf({ headers }: Message): HeaderReader {
  const values = new Map(
    [...(headers ?? [])].map(([name, [value]]) => [name.toLowerCase(), value]),
  );
  return (name) => values.get(name);
}

/** A request in Nest's envelope is answered in one, so that `send` resolves or rejects. */
function replyOf(result: Result, envelope: NestEnvelope | undefined): object {
  const plain = onTheWire(result);
  if (!envelope) return plain;
  const outcome =
    'error' in plain
      ? { err: { ...plain.error, message: plain.error.detail } }
      : { response: plain };
  return { id: envelope.id, ...outcome, isDisposed: true };
}

/**
 * Nest's NATS transport with its envelope optional, so that any client can publish. It joins the
 * queue group only on the streams' own database, and answers what is open when it leaves.
 */
@Injectable()
export class PlainNatsServer extends ServerNats implements CustomTransportStrategy {
  private readonly namespace: Namespace;
  private membership = new AbortController();
  private closed = false;
  private readonly open = new Set<Promise<unknown>>();
  private openBytes = 0;
  private complainedAt = 0;
  private link: { connection: Connection; subscriptions: Subscription[] } | undefined;

  constructor(
    private readonly settings: Settings,
    private readonly log: Log,
    private readonly ingest: IngestService,
    private readonly recorder: RefusalRecorder,
    private readonly pairing: Pairing,
    readiness: Readiness,
  ) {
    super({});
    this.namespace = new Namespace(settings.namespace);
    readiness.register('nats', () => this.link !== undefined || !pairing.isPaired);
  }

  override listen(callback: () => void): Promise<void> {
    this.pairing.whilePaired(() => {
      this.membership = new AbortController();
      if (!this.closed) void this.stayConnected(this.membership.signal);
      return { stop: () => this.leave() };
    });
    return Promise.resolve(callback());
  }

  override async handleMessage(subject: string, message: Message): Promise<void> {
    const bytes = message.data.length + BYTES_PER_REQUEST;
    this.openBytes += bytes;
    const answered = this.answer(subject, message);
    this.open.add(answered);
    await answered.finally(() => {
      this.open.delete(answered);
      this.openBytes -= bytes;
    });
  }

  override close(): Promise<void> {
    this.closed = true;
    return this.leave();
  }

  private async leave(): Promise<void> {
    this.membership.abort();
    if (!this.link) return;
    const { connection, subscriptions } = this.link;
    this.link = undefined;
    const drain = async (): Promise<void> => {
      await Promise.allSettled(subscriptions.map((subscription) => subscription.drain()));
      await Promise.allSettled(this.open);
      await Promise.allSettled([connection.flush()]);
    };
    await Promise.race([drain(), sleep(DRAIN_MS, undefined, { ref: false })]);
    await connection.close();
  }

  private async answer(subject: string, message: Message): Promise<void> {
    const { reply, data } = message;
    const bytes = Buffer.from(data.buffer, data.byteOffset, data.length);
    const envelope = openNestEnvelope(bytes);
    const isUnanswered = !reply || !isClientInbox(reply);
    const refusal = this.openBytes > MAX_OPEN_BYTES ? OVERLOADED : undefined;
    const call = await this.ingest.authenticate('nats', headersOf(message));
    if (isRefused(call) && isUnanswered) this.recorder.countLost();
    const result = isRefused(call)
      ? call
      : await this.handle(subject, {
          body: envelope?.data ?? bytes,
          call: { ...call, isUnanswered },
          refusal,
        });
    if (!isUnanswered) message.respond(JSON.stringify(replyOf(result, envelope)));
    else if (reply) this.complainOfReply(reply);
  }

  private handle(subject: string, request: PlainRequest): Promise<Result> {
    return this.getHandlerByPattern(subject)?.(request) as Promise<Result>;
  }

  private complainOfReply(reply: string): void {
    if (Date.now() - this.complainedAt < COMPLAINT_INTERVAL_MS) return;
    this.complainedAt = Date.now();
    this.log.warn({ reply }, 'A NATS request got no answer: its reply subject must begin _INBOX');
  }

  /** The client reconnects by itself; this covers the first connection, and one that it gives up. */
  private async stayConnected(left: AbortSignal): Promise<void> {
    for (let failures = 0; !left.aborted;) {
      try {
        const connection = await connectToNats(natsConnectionOptions(this.settings));
        if (left.aborted) return await connection.close();
        failures = 0;
        // Producers on the other servers cannot reach one that is cut off.
        new QuorumWatch(connection, this.namespace, this.log);
        await this.subscribe(connection as Connection);
        await connection.closed();
      } catch (error) {
        if (failures++ === 0)
          this.log.warn({ cause: String(error) }, 'NATS ingest cannot connect yet');
      }
      await sleep(RECONNECT_MS, undefined, { ref: false });
    }
  }

  private async subscribe(connection: Connection): Promise<void> {
    const subscriptions = [...this.getHandlers().keys()].map((pattern) =>
      connection.subscribe(`${this.namespace.name}.${pattern}`, {
        queue: this.namespace.queueGroup,
        callback: this.getMessageHandler(pattern),
      }),
    );
    this.link = { connection, subscriptions };
    await Promise.allSettled([connection.flush()]);
  }
}
