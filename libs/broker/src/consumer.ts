import { createInbox, type Msg, type NatsConnection, type Subscription } from 'nats';
import { INBOX_PREFIX } from './layout';
import type { LogMessage } from './partition-streams';
import { asBuffer } from './requests';

export interface Message extends LogMessage {
  readonly ackSubject: string;
}

/** Why a pull is over. After `broken`, messages may have been missed. */
export type PullEnd = 'filled' | 'expired' | 'broken';

export interface ConsumerListener {
  message(message: Message): void;
  pullEnded(end: PullEnd): void;
}

const PULL_BYTES = 2 * 1024 * 1024;
/** A pull with less than this left can take no message, and the broker may end it in silence. */
const SMALLEST_MESSAGE_BYTES = 128;
const SILENCE_MS = 2000;
const REQUEST_EXPIRED = 408;

/**
 * Pulls from one JetStream consumer, one request at a time and bounded in bytes. The client's
 * `consume()` will not do: it hides missed messages and does not notice a deleted consumer.
 */
export class Consumer {
  private readonly inbox = createInbox(INBOX_PREFIX);
  private readonly subscription: Subscription;
  private pulls = 0;
  private pull?: { reply: string; messages: number; bytes: number; timer: NodeJS.Timeout };
  private typicalBytes = 1024;
  private oversized = false;
  /** The consumer's own count of what it has sent us. */
  delivered = 0;

  constructor(
    private readonly connection: NatsConnection,
    private readonly address: { readonly stream: string; readonly name: string },
    private readonly listener: ConsumerListener,
  ) {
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

  request(wanted: number, expiresMs: number): void {
    // Old brokers mislay a redelivery that meets the byte limit, so the count aims well below it.
    const fitting = Math.ceil(PULL_BYTES / 2 / this.typicalBytes);
    const batch = this.oversized ? 1 : Math.min(wanted, fitting);
    const bytes = this.oversized ? undefined : PULL_BYTES;
    const reply = `${this.inbox}.${this.pulls++}`;
    this.connection.publish(
      `$JS.API.CONSUMER.MSG.NEXT.${this.address.stream}.${this.name}`,
      JSON.stringify({ batch, max_bytes: bytes, expires: expiresMs * 1e6 }),
      { reply },
    );
    const timer = setTimeout(() => this.end('expired'), expiresMs + SILENCE_MS);
    this.pull = { reply, messages: batch, bytes: bytes ?? Infinity, timer };
    this.oversized = false;
  }

  close(): void {
    clearTimeout(this.pull?.timer);
    this.pull = undefined;
    this.subscription.unsubscribe();
  }

  private receive({ subject, data, reply = '' }: Msg): void {
    // $JS.ACK.[domain.account.]stream.consumer.count.sequence.delivered.time.pending[.token]
    const tokens = reply.split('.');
    const at = tokens.length === 9 ? 5 : 7;
    if (Number(tokens[at + 1]) !== ++this.delivered) return this.end('broken');
    this.typicalBytes = Math.max(data.length, 0.9 * this.typicalBytes, 1);
    const { pull } = this;
    this.listener.message({
      stream: this.address.stream,
      data: asBuffer(data),
      sequence: Number(tokens[at]),
      time: Number(tokens[at + 2]?.slice(0, -6)),
      pending: Number(tokens[at + 3]),
      ackSubject: reply,
    });
    if (!pull || pull !== this.pull) return;
    pull.bytes -= subject.length + reply.length + data.length;
    if (--pull.messages === 0 || pull.bytes < SMALLEST_MESSAGE_BYTES) this.end('filled');
  }

  private status({ headers }: Msg): void {
    if (headers?.code === REQUEST_EXPIRED) return this.end('expired');
    if (!/exceeds maxbytes|batch completed/i.test(headers?.description ?? '')) {
      return this.end('broken');
    }
    this.oversized = this.pull?.bytes === PULL_BYTES;
    this.end('filled');
  }

  private end(end: PullEnd): void {
    clearTimeout(this.pull?.timer);
    this.pull = undefined;
    this.listener.pullEnded(end);
  }
}
