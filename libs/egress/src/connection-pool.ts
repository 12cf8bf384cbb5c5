import type { Socket } from 'node:net';
import { Connection } from './connection';
import type { Destination } from './dial';

/** Bounds the descriptors that wait for nothing when traffic is spread over many origins. */
const MAX_IDLE = 4096;
const IDLE_PART_OF_FILES = 1 / 5;
/** Just under the five seconds that many servers allow, unless the server names its own time. */
const USUAL_IDLE_TIME = 4000;
const LONGEST_IDLE_TIME = 10_000;
/** We close this long before the server would, so that no request crosses its close. */
const IDLE_MARGIN = 1000;

/**
 * A stack of idle connections for each destination, which costs the same however many are busy.
 * There is no limit to wait behind, and taking the newest lets a surplus time out.
 */
export class ConnectionPool {
  private readonly stacks = new Map<string, Connection[]>();
  private readonly open = new Set<Connection>();
  /** The least recently used comes first. */
  private readonly idle = new Set<Connection>();
  private readonly maxIdle: number;

  constructor(
    fileLimit: number,
    private readonly onEmpty: () => void,
  ) {
    this.maxIdle = Math.min(MAX_IDLE, Math.floor(fileLimit * IDLE_PART_OF_FILES));
  }

  take(key: string): Connection | undefined {
    const stack = this.stacks.get(key);
    for (let connection = stack?.pop(); connection; connection = stack?.pop()) {
      connection.isIdle = false;
      this.idle.delete(connection);
      if (!connection.socket.destroyed) return connection;
    }
    return undefined;
  }

  adopt(socket: Socket, destination: Destination): Connection {
    const connection = new Connection(socket, destination.key);
    this.open.add(connection);
    socket.once('close', () => this.forget(connection));
    return connection;
  }

  /** `keepAliveTime` is the receiver's own, if it named one. */
  release(connection: Connection, keepAliveTime: number | undefined): void {
    const time = keepAliveTime === undefined ? USUAL_IDLE_TIME : keepAliveTime - IDLE_MARGIN;
    if (connection.socket.destroyed || time <= 0) return connection.close();
    connection.rest(Math.min(time, LONGEST_IDLE_TIME));
    this.idle.add(connection);
    const stack = this.stacks.get(connection.key);
    if (stack) stack.push(connection);
    else this.stacks.set(connection.key, [connection]);
    if (this.idle.size > this.maxIdle) this.closeLeastRecent();
  }

  close(): void {
    for (const { socket } of this.open) socket.destroy();
  }

  private closeLeastRecent(): void {
    const [connection] = this.idle;
    if (!connection) return;
    connection.close();
    this.forget(connection);
  }

  private forget(connection: Connection): void {
    const stack = this.stacks.get(connection.key);
    if (this.idle.delete(connection)) stack?.splice(stack.indexOf(connection), 1);
    if (stack?.length === 0) this.stacks.delete(connection.key);
    this.open.delete(connection);
    if (this.open.size === 0) this.onEmpty();
  }
}
