import type { Share } from '@hookjet/shares';
import { createInbox, type Msg, type MsgHdrs, type NatsConnection, type Subscription } from 'nats';
import type { Link } from './ensure-streams';
import type { LogMessage } from './partition-streams';
import { asBuffer } from './requests';

export interface Message extends LogMessage {
  readonly ackSubject: string;
  readonly subject: string;
  /** In EVENTS, only a message that ids or keys are tied to has any. */
  readonly headers: MsgHdrs | undefined;
}

/** Why a pull is over. After `broken`, messages may have been missed. */
export type PullEnd = 'filled' | 'expired' | 'broken';

export interface ConsumerListener {
  message(message: Message): void;
  pullEnded(end: PullEnd): void;
}

/** As the broker counts it against a pull: with its subjects and its headers. */
type SizedMsg = Msg & { size(): number };

interface Pull {
  readonly reply: string;
  readonly timer: NodeJS.Timeout;
  /** What it was made with, and what is left of that. */
  readonly maxBytes: number;
  bytes: number;
  messages: number;
  /** Of a fetch. */
  readonly giveBack?: () => void;
}

const FETCH_BYTES = { least: 64 * 1024, most: 2 * 1024 * 1024 };
/** A pull with less than this left can take no message, and the broker may end it in silence. */
const SMALLEST_MESSAGE_BYTES = 128;
const SILENCE_MS = 2000;
const NO_MESSAGES = 404;
const REQUEST_EXPIRED = 408;

interface AckSubject {
  readonly sequence: number;
  /** Of all the consumer's messages. */
  readonly delivered: number;
  /** In nanoseconds. */
  readonly storedAt: string;
  readonly pending: number;
}

/** `$JS.ACK.[domain.account.]stream.consumer.deliveries.sequence.delivered.time.pending[.token]` */
export function readAckSubject(subject: string): AckSubject {
  const tokens = subject.split('.');
  const at = tokens.length === 9 ? 5 : 7;
  return {
    sequence: Number(tokens[at]),
    delivered: Number(tokens[at + 1]),
    storedAt: tokens[at + 2] ?? '',
    pending: Number(tokens[at + 3]),
  };
}

/**
 * Pulls from one JetStream consumer, one request at a time and bounded in bytes. The client's
 * `consume()` will not do: it hides missed messages and does not notice a deleted consumer.
 */
export class Consumer {
  private readonly connection: NatsConnection;
  private readonly inbox: string;
  private readonly subscription: Subscription;
  private pulls = 0;
  private pull?: Pull;
  private typicalBytes = 1024;
  /** The next message is known to be larger than this. */
  private nextExceeds = 0;
  /** The consumer's own count of what it has sent us. */
  delivered = 0;

  /** `hasMore` says whether the broker may have something to send at once. */
  constructor(
    { connection, namespace }: Pick<Link, 'connection' | 'namespace'>,
    private readonly address: { readonly stream: string; readonly name: string },
    private readonly listener: ConsumerListener,
    public hasMore: boolean,
  ) {
    this.connection = connection;
    this.inbox = createInbox(namespace.inboxPrefix);
    this.subscription = connection.subscribe(`${this.inbox}.*`, {
      callback: (error, message) => {
        if (error) this.end('broken');
        else if (message.reply) this.receive(message);
        else if (message.subject === this.pull?.reply) this.status(message);
      },
    });
  }

  get name(): string {
    return this.address.name;
  }

  get pulling(): boolean {
    return this.pull !== undefined;
  }

  /** Waits for messages. Thousands of consumers may be waiting, so each can be given few bytes. */
  wait(batch: number, bytes: number, expiresMs: number): void {
    this.request({ batch, max_bytes: bytes, expires: expiresMs * 1e6 }, expiresMs);
  }

  /** Takes what is there now, and holds that many bytes of `share` until they have come. */
  fetch(wanted: number, share: Share, largestBytes: number): void {
    const isOversized = this.nextExceeds >= FETCH_BYTES.most;
    const likely = Math.max(2 * wanted * this.typicalBytes, FETCH_BYTES.least);
    const bytes = Math.ceil(Math.min(this.nextExceeds ? Infinity : likely, FETCH_BYTES.most));
    const reserved = isOversized ? largestBytes : bytes;
    share.take(reserved);
    const size = isOversized ? { batch: 1 } : { batch: wanted, max_bytes: bytes };
    this.request({ ...size, no_wait: true }, SILENCE_MS, () => share.giveBack(reserved));
  }

  close(): void {
    this.forgetPull();
    this.subscription.unsubscribe();
  }

  private request(
    request: { batch: number; max_bytes?: number; expires?: number; no_wait?: boolean },
    answeredInMs: number,
    giveBack?: () => void,
  ): void {
    const { batch: messages, max_bytes: bytes = Infinity } = request;
    const reply = `${this.inbox}.${this.pulls++}`;
    const timer = setTimeout(() => this.end('expired'), answeredInMs + SILENCE_MS);
    this.pull = { reply, timer, messages, bytes, maxBytes: bytes, giveBack };
    this.nextExceeds = 0;
    this.hasMore = false;
    this.connection.publish(
      `$JS.API.CONSUMER.MSG.NEXT.${this.address.stream}.${this.name}`,
      JSON.stringify(request),
      { reply },
    );
  }

  private receive(message: Msg): void {
    const { subject, data, headers, reply = '' } = message;
    const { sequence, delivered, storedAt, pending } = readAckSubject(reply);
    if (delivered !== ++this.delivered) return this.end('broken');
    this.typicalBytes = Math.max(data.length, 0.9 * this.typicalBytes, 1);
    const { pull } = this;
    this.listener.message({
      stream: this.address.stream,
      data: asBuffer(data),
      sequence,
      time: Number(storedAt.slice(0, -6)),
      nanos: storedAt.slice(-6),
      pending,
      ackSubject: reply,
      subject,
      headers,
    });
    if (!pull || pull !== this.pull) return;
    pull.bytes -= (message as SizedMsg).size();
    if (--pull.messages > 0 && pull.bytes >= SMALLEST_MESSAGE_BYTES) return;
    this.hasMore = pending > 0;
    this.end('filled');
  }

  private status({ headers }: Msg): void {
    const { pull } = this;
    if (headers?.code === REQUEST_EXPIRED || headers?.code === NO_MESSAGES) {
      return this.end(pull?.giveBack ? 'filled' : 'expired');
    }
    const description = headers?.description ?? '';
    if (!/exceeds maxbytes|batch completed/i.test(description)) return this.end('broken');
    this.hasMore = true;
    if (pull && pull.bytes === pull.maxBytes) this.nextExceeds = pull.maxBytes;
    this.end('filled');
  }

  private end(end: PullEnd): void {
    this.forgetPull();
    this.listener.pullEnded(end);
  }

  private forgetPull(): void {
    clearTimeout(this.pull?.timer);
    this.pull?.giveBack?.();
    this.pull = undefined;
  }
}
