import type { ExchangeRules } from '@hookjet/profiles';
import type { Connection, Listener } from './connection';
import type { ConnectionPool } from './connection-pool';
import { type Destination, Dial, type Network } from './dial';
import type { BodyReader } from './excerpt';
import type { HandshakeLines, Waiter } from './handshake-lines';
import {
  type Exchange,
  type Failure,
  failure,
  INTERRUPTED,
  networkFailure,
  type Outcome,
} from './outcome';
import { Reply } from './reply';

export interface Post {
  readonly destination: Destination;
  readonly head: string;
  readonly body: Buffer;
  readonly rules: ExchangeRules;
  readonly reader: BodyReader;
  readonly onSent?: () => void;
}

const NO_ANSWER = failure('connection_timeout', 'no answer came in time');
const CLOSED = failure('destination_unreachable', 'the connection closed without an answer');
/** How long a body that nobody waits for may take to end, so that its connection is kept. */
const DRAIN_TIME = 1000;
/** A reply that cannot show where it ends has ended when it has been quiet for this long. */
const QUIET_TIME = 500;
/** No server or NAT forgets a connection that has been idle for less than this. */
const STALE_AFTER = 1000;
/** However busy the process, a request spends no more than this in a line for handshakes. */
const IN_LINE = { ms: 1000, partOfTimeout: 1 / 10 };

/** One POST, from finding a connection to the end of the reply, under one timer. */
export class Transfer implements Exchange, Listener, Waiter {
  readonly outcome: Promise<Outcome>;
  private settle: ((outcome: Outcome) => void) | undefined;
  private readonly startedAt = performance.now();
  private timer: NodeJS.Timeout | undefined;
  private deadline: number;
  private dial: Dial | undefined;
  private connection: Connection | undefined;
  /** There is one from the moment that the request is written. */
  private reply: Reply | undefined;
  private isFlushing = false;
  private hasProceeded = false;

  constructor(
    private readonly pool: ConnectionPool,
    private readonly lines: HandshakeLines,
    private readonly network: Network,
    private readonly post: Post,
  ) {
    this.outcome = new Promise((resolve) => (this.settle = resolve));
    this.deadline = this.startedAt + post.rules.timeout;
    const { destination, rules } = post;
    if (destination.target.secure) lines.join(destination, this);
    else this.proceed(pool.take(destination.key));
    if (this.hasProceeded) return;
    this.timer = setTimeout(
      () => {
        lines.leave(destination, this);
        this.proceed(undefined);
      },
      Math.min(IN_LINE.ms, rules.timeout * IN_LINE.partOfTimeout),
    );
  }

  proceed(idle: Connection | undefined): void {
    this.hasProceeded = true;
    if (!idle) return void this.connectAndSend();
    this.use(idle);
    idle.whenSettled(() => this.connection === idle && this.send(idle));
  }

  interrupt(): void {
    this.lines.leave(this.post.destination, this);
    this.abandon(INTERRUPTED);
  }

  onData(bytes: Buffer): void {
    if (!this.reply) return this.reconnect();
    this.reply.parser.add(bytes);
    this.review();
  }

  onClose(error?: NodeJS.ErrnoException): void {
    const { connection, reply } = this;
    if (connection && this.wasStale(connection, error?.code)) return this.reconnect();
    reply?.parser.end();
    if (!error && reply?.isSuccess) this.review();
    else this.abandon(error ? networkFailure(error) : CLOSED);
  }

  /**
   * Whether a reused connection was dead before the request reached the receiver. A plain close
   * proves nothing: a receiver that read the request and crashed looks the same.
   */
  private wasStale({ idleSince, closedUnread }: Connection, code: string | undefined): boolean {
    if (idleSince === undefined || this.reply?.parser.hasBegun) return false;
    if (!this.reply || closedUnread) return true;
    // A load balancer or NAT that has forgotten a connection resets it.
    return (code === 'ECONNRESET' || code === 'EPIPE') && this.startedAt - idleSince > STALE_AFTER;
  }

  private reconnect(): void {
    this.connection?.close();
    this.connection = this.reply = undefined;
    this.deadline = this.startedAt + this.post.rules.timeout;
    void this.connectAndSend();
  }

  private async connectAndSend(): Promise<void> {
    const { destination, rules } = this.post;
    const dial = (this.dial = new Dial(this.network, destination));
    const limit = this.expireWithin(rules.connectTimeout);
    const socket = await dial.open(limit);
    this.dial = undefined;
    if ('errorCode' in socket) return this.abandon(socket);
    if (!this.settle) return void socket.destroy();
    const connection = this.pool.adopt(socket, destination);
    this.use(connection);
    this.send(connection);
  }

  private use(connection: Connection): void {
    this.connection = connection;
    connection.listener = this;
    this.deadline = performance.now() + this.expireWithin(this.post.rules.answerTimeout);
  }

  private send(connection: Connection): void {
    const { head, body, rules, reader, onSent } = this.post;
    this.reply = new Reply(rules.reply, reader, connection.idleSince !== undefined);
    onSent?.();
    connection.write(head, body);
  }

  /** Decides, from what has come, whether to go on waiting. */
  private review(): void {
    const { connection, reply } = this;
    if (!connection || !reply) return;
    const { parser } = reply;
    if (reply.isTooLarge) return this.abandon(NO_ANSWER);
    if (reply.isSuccess && connection.isWriting) return this.flush(connection);
    if (parser.isDone) return this.finish(connection, reply);
    if (reply.isEnough && this.settle) {
      this.report(NO_ANSWER);
      this.expireWithin(DRAIN_TIME);
    } else if (parser.mayBeWhole && this.settle) {
      this.expireWithin(QUIET_TIME);
    }
  }

  /** A receiver that answers first and reads afterwards must still get the whole request. */
  private flush(connection: Connection): void {
    if (this.reply?.parser.isDone) connection.socket.pause();
    if (this.isFlushing) return;
    this.isFlushing = true;
    connection.whenWritten(() => {
      connection.socket.resume();
      this.review();
    });
  }

  private finish(connection: Connection, { parser }: Reply): void {
    clearTimeout(this.timer);
    this.connection = undefined;
    if (parser.leavesConnectionUsable && connection.socket.readable && !connection.isWriting) {
      this.pool.release(connection, parser.head?.keepAliveTime);
    } else {
      connection.close();
    }
    this.report(NO_ANSWER);
  }

  /** Sets the timer to `limit` or the deadline, whichever is sooner, and gives its delay. */
  private expireWithin(limit: number | null): number {
    const timeLeft = Math.max(0, Math.ceil(this.deadline - performance.now()));
    const delay = Math.min(timeLeft, limit ?? Infinity);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.abandon(this.dial?.timeout ?? NO_ANSWER), delay);
    return delay;
  }

  private abandon(unanswered: Failure): void {
    clearTimeout(this.timer);
    this.dial?.cancel();
    this.connection?.close();
    this.connection = undefined;
    this.reply?.parser.end();
    this.report(unanswered);
  }

  /** Reports once: the reply if there is one, or else why there is none. */
  private report(unanswered: Failure): void {
    this.settle?.(this.reply?.outcome() ?? unanswered);
    this.settle = undefined;
  }
}
