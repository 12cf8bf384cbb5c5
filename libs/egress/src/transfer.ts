import type { ExchangeRules } from '@hookjet/profiles';
import type { Dispatcher } from 'undici';
import type { Connection, ConnectionPool } from './connection-pool';
import { type Destination, Dial, type Network } from './dial';
import type { BodyReader } from './excerpt';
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
  readonly headers: Readonly<Record<string, string>>;
  readonly body: Buffer;
  readonly rules: ExchangeRules;
  readonly reader: BodyReader;
  readonly onSent?: () => void;
}

const NO_ANSWER = failure('connection_timeout', 'no answer came in time');
/** How long a body that nobody waits for may take to end, so that its connection is kept. */
const DRAIN_TIME = 1000;
/** No server or NAT forgets a connection that has been idle for less than this. */
const STALE_AFTER = 1000;

/**
 * One POST, from finding a connection to the end of the reply, under one timer. It is undici's
 * handler in the raw form, which parses no headers and allocates no controller.
 */
export class Transfer implements Exchange, Dispatcher.DispatchHandler {
  readonly outcome: Promise<Outcome>;
  private settle: ((outcome: Outcome) => void) | undefined;
  private readonly startedAt = performance.now();
  private timer: NodeJS.Timeout | undefined;
  private dial: Dial | undefined;
  private connection: Connection | undefined;
  private stage: 'unsent' | 'sent' | 'answering' = 'unsent';
  private reply: Reply | undefined;

  constructor(
    private readonly pool: ConnectionPool,
    private readonly network: Network,
    private readonly post: Post,
  ) {
    this.outcome = new Promise((resolve) => (this.settle = resolve));
    const idle = pool.take(post.destination.key);
    if (idle) this.send(idle, post.rules.timeout);
    else void this.connectAndSend();
  }

  interrupt(): void {
    this.abandon(INTERRUPTED);
  }

  onConnect(): void {
    this.stage = 'sent';
    this.post.onSent?.();
  }

  onResponseStarted(): void {
    this.stage = 'answering';
  }

  onHeaders(status: number, rawHeaders: Buffer[]): boolean {
    if (status < 200) return true;
    const { rules, reader } = this.post;
    const reply = (this.reply = new Reply(status, rawHeaders, rules.reply, reader));
    if (!rules.reply.waitForBody || reply.isTooLarge) {
      // By then the parser has handed over as much of the body as came with the headers.
      queueMicrotask(() => this.stopWaiting(reply));
    }
    return true;
  }

  onData(chunk: Buffer): boolean {
    this.reply?.add(chunk);
    if (this.reply?.isTooLarge) this.abandon(NO_ANSWER);
    return true;
  }

  onComplete(): void {
    if (this.connection) this.pool.release(this.connection);
    this.connection = undefined;
    clearTimeout(this.timer);
    this.report(NO_ANSWER);
  }

  onError(error: NodeJS.ErrnoException): void {
    const { connection } = this;
    if (!connection) return;
    if (!this.wasStale(connection, error)) return this.abandon(networkFailure(error));
    connection.socket.destroy();
    this.connection = undefined;
    void this.connectAndSend();
  }

  /**
   * Whether a reused connection was dead before the request reached the receiver. A plain close
   * proves nothing: a receiver that read the request and crashed looks the same.
   */
  private wasStale(connection: Connection, { code }: NodeJS.ErrnoException): boolean {
    const { idleSince, closedUnread } = connection;
    if (idleSince === undefined || this.stage === 'answering') return false;
    if (this.stage === 'unsent' || closedUnread) return true;
    // A load balancer or NAT that has forgotten a connection resets it.
    return (code === 'ECONNRESET' || code === 'EPIPE') && this.startedAt - idleSince > STALE_AFTER;
  }

  private async connectAndSend(): Promise<void> {
    const { destination, rules } = this.post;
    const dial = (this.dial = new Dial(this.network, destination));
    const limit = Math.min(this.timeLeft(), rules.connectTimeout ?? Infinity);
    this.expireIn(limit);
    const socket = await dial.open(limit);
    this.dial = undefined;
    if ('errorCode' in socket) this.abandon(socket);
    else if (this.settle) this.send(this.pool.adopt(socket, destination), this.timeLeft());
    else socket.destroy();
  }

  private send(connection: Connection, timeLeft: number): void {
    const { destination, headers, body, rules } = this.post;
    this.connection = connection;
    this.stage = 'unsent';
    this.expireIn(Math.min(timeLeft, rules.answerTimeout ?? Infinity));
    connection.client.dispatch(
      { method: 'POST', path: destination.target.path, headers, body },
      this,
    );
  }

  private stopWaiting(reply: Reply): void {
    if (!this.connection) return;
    this.report(NO_ANSWER);
    this.expireIn(reply.isTooLarge ? 0 : Math.min(DRAIN_TIME, this.timeLeft()));
  }

  private timeLeft(): number {
    return Math.max(0, Math.ceil(this.startedAt + this.post.rules.timeout - performance.now()));
  }

  private expireIn(delay: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.abandon(this.dial?.timeout ?? NO_ANSWER), delay);
  }

  private abandon(unanswered: Failure): void {
    clearTimeout(this.timer);
    this.dial?.cancel();
    this.connection?.socket.destroy();
    this.connection = undefined;
    this.report(unanswered);
  }

  /** Reports once: the reply if there is one, or else why there is none. */
  private report(unanswered: Failure): void {
    this.settle?.(this.reply?.outcome() ?? unanswered);
    this.settle = undefined;
  }
}
