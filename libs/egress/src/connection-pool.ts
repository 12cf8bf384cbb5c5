import type { Socket } from 'node:net';
import { Client } from 'undici';
import type { Destination } from './dial';

/** Bounds the descriptors that wait for nothing when traffic is spread over many origins. */
const MAX_IDLE = 8192;

const CLIENT_OPTIONS: Client.Options = {
  // A transfer has one timer of its own.
  headersTimeout: 0,
  bodyTimeout: 0,
  // Just under the five seconds that many servers allow, unless the server names its own time.
  keepAliveTimeout: 4000,
  keepAliveTimeoutThreshold: 1000,
  keepAliveMaxTimeout: 10_000,
  maxHeaderSize: 64 * 1024,
};

/** One checked socket and the client that speaks HTTP on it. It never reconnects by itself. */
export class Connection {
  readonly client: Client;
  readonly key: string;
  /** When its last answer ended, by `performance.now()`; undefined while it is new. */
  idleSince: number | undefined;
  isIdle = false;
  /** The receiver had closed it before our last bytes came, so it cannot have read them. */
  closedUnread = false;

  constructor(
    readonly socket: Socket,
    { target, key }: Destination,
  ) {
    this.key = key;
    socket.prependOnceListener('end', () => {
      if (this.isIdle || !socket.writable) return;
      // TCP answers bytes that come after a close with a reset, which an empty write reveals.
      // Node's TLS layer does not pass that on, so this tells nothing over HTTPS.
      socket.write('');
      this.closedUnread = socket.errored !== null;
    });
    this.client = new Client(target.origin, {
      ...CLIENT_OPTIONS,
      // undici stalls if this calls back at once.
      connect: (_options, callback) =>
        queueMicrotask(() => {
          if (!socket.destroyed) return callback(null, socket);
          callback(new Error('the connection closed before the request was sent'), null);
        }),
    });
  }
}

/**
 * A stack of idle connections for each destination. undici's `Pool` scans all of its clients for
 * a free one; this costs the same however many are busy. There is no limit to wait behind, and
 * taking the newest lets a surplus time out.
 */
export class ConnectionPool {
  private readonly stacks = new Map<string, Connection[]>();
  private readonly open = new Set<Connection>();
  private idleCount = 0;

  constructor(private readonly onEmpty: () => void) {}

  take(key: string): Connection | undefined {
    const stack = this.stacks.get(key);
    for (let connection = stack?.pop(); connection; connection = stack?.pop()) {
      connection.isIdle = false;
      this.idleCount -= 1;
      if (!connection.socket.destroyed) return connection;
    }
    return undefined;
  }

  adopt(socket: Socket, destination: Destination): Connection {
    const connection = new Connection(socket, destination);
    this.open.add(connection);
    socket.once('close', () => this.forget(connection));
    return connection;
  }

  release(connection: Connection): void {
    if (connection.socket.destroyed) return;
    if (this.idleCount >= MAX_IDLE) return void connection.socket.destroy();
    connection.isIdle = true;
    connection.idleSince = performance.now();
    this.idleCount += 1;
    const stack = this.stacks.get(connection.key);
    if (stack) stack.push(connection);
    else this.stacks.set(connection.key, [connection]);
  }

  close(): void {
    for (const { socket } of this.open) socket.destroy();
  }

  private forget(connection: Connection): void {
    const stack = this.stacks.get(connection.key);
    if (stack && connection.isIdle) {
      stack.splice(stack.indexOf(connection), 1);
      this.idleCount -= 1;
    }
    if (stack?.length === 0) this.stacks.delete(connection.key);
    this.open.delete(connection);
    if (this.open.size === 0) this.onEmpty();
  }
}
