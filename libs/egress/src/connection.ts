import type { OnReadOpts, Socket } from 'node:net';
import { TLSSocket } from 'node:tls';

/** Some receivers close after every reply without saying so, which shows within this time. */
const PROBATION = 20;
/** Up to this size, copying a request into one piece costs less than writing its two. */
const SMALL_REQUEST_BYTES = 4000;
/** TLS encrypts a whole write at once, and keeps that much memory until the connection closes. */
const TLS_PIECE_BYTES = 32 * 1024;

const received = Buffer.allocUnsafeSlow(64 * 1024);

/** Options for a socket, which would otherwise allocate a buffer for each read. */
export const INTO_ONE_BUFFER: { readonly onread: OnReadOpts } = {
  onread: {
    buffer: received,
    callback(this: Socket, count: number): boolean {
      this.emit('data', received.subarray(0, count));
      return true;
    },
  },
};

/** Whoever awaits a reply on a connection. */
export interface Listener {
  /** The next read overwrites `bytes`. */
  onData(bytes: Buffer): void;
  /** Without an error, the receiver closed it in good order. */
  onClose(error?: NodeJS.ErrnoException): void;
}

/** One checked socket, which carries one request at a time. */
export class Connection {
  listener: Listener | undefined;
  /** When its last answer ended, by `performance.now()`; undefined while it is new. */
  idleSince: number | undefined;
  isIdle = false;
  /** The receiver had closed it before our last bytes came, so it cannot have read them. */
  closedUnread = false;
  private idleTimer: NodeJS.Timeout | undefined;
  private idleTime = 0;
  private replies = 0;
  /** It can be used again, since a connection is kept only once its request has left. */
  private smallRequest: Buffer | undefined;
  /** Whether pieces of the body are still to follow the one that the socket has. */
  private hasMorePieces = false;
  private onWritten: (() => void) | undefined;

  constructor(
    readonly socket: Socket,
    readonly key: string,
  ) {
    // A receiver that has closed its side may still be reading the request.
    socket.allowHalfOpen = true;
    // Bytes that nobody asked for must not be taken for the next request's answer.
    socket.on('data', (bytes: Buffer) =>
      this.listener ? this.listener.onData(bytes) : this.close(),
    );
    socket.prependOnceListener('end', () => this.ended());
    socket.on('error', (error) => this.lose(error));
    socket.once('close', () => this.lose());
    // A transfer's timer keeps the process alive, and an idle connection should not.
    socket.unref();
  }

  /** Whether some of the request has yet to be handed to the system. */
  get isWriting(): boolean {
    return (this.hasMorePieces || this.socket.writableLength > 0) && !this.socket.destroyed;
  }

  /** Before it is reused, lets a close or stray bytes that are on their way be seen. */
  whenSettled(callback: () => void): void {
    const wait = this.replies === 1 ? (this.idleSince ?? 0) + PROBATION - performance.now() : 0;
    if (wait > 0) setTimeout(() => setImmediate(callback), wait);
    else setImmediate(callback);
  }

  write(head: string, body: Buffer): void {
    const length = head.length + body.length;
    if (length <= SMALL_REQUEST_BYTES) {
      const request = (this.smallRequest ??= Buffer.allocUnsafeSlow(SMALL_REQUEST_BYTES));
      request.set(body, request.write(head, 'latin1'));
      this.socket.write(request.subarray(0, length));
      return;
    }
    this.socket.cork();
    this.socket.write(head, 'latin1');
    this.writeBody(body);
    this.socket.uncork();
  }

  whenWritten(callback: () => void): void {
    if (this.hasMorePieces) this.onWritten = callback;
    else this.socket.write('', callback);
  }

  /** It closes by itself unless it is taken within `time`. */
  rest(time: number): void {
    this.listener = undefined;
    this.isIdle = true;
    this.replies += 1;
    this.idleSince = performance.now();
    if (time === this.idleTime) return void this.idleTimer?.refresh();
    clearTimeout(this.idleTimer);
    this.idleTime = time;
    this.idleTimer = setTimeout(() => this.isIdle && this.close(), time).unref();
  }

  close(): void {
    this.listener = undefined;
    clearTimeout(this.idleTimer);
    this.socket.destroy();
  }

  /** A plain socket sends from the body itself, which many requests may share. */
  private writeBody(rest: Buffer): void {
    const { socket, onWritten } = this;
    this.hasMorePieces = rest.length > TLS_PIECE_BYTES && socket instanceof TLSSocket;
    if (!this.hasMorePieces) {
      this.onWritten = undefined;
      socket.write(rest, onWritten);
      return;
    }
    socket.write(rest.subarray(0, TLS_PIECE_BYTES), (error) => {
      if (!error && !socket.destroyed) this.writeBody(rest.subarray(TLS_PIECE_BYTES));
    });
  }

  private ended(): void {
    if (this.listener && this.socket.writable && !this.isWriting) {
      // TCP answers bytes that come after a close with a reset, which an empty write reveals.
      // Node's TLS layer does not pass that on, so this tells nothing over HTTPS.
      this.socket.write('');
      this.closedUnread = this.socket.errored !== null;
    }
    this.lose();
  }

  private lose(error?: NodeJS.ErrnoException): void {
    if (this.listener) this.listener.onClose(error);
    else this.close();
  }
}
