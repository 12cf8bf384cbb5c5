import type { Socket } from 'node:net';
import type { Client, DatabaseError, Pool } from 'pg';

const DISK_FULL = '53100';
/** Whoever meets a full disk tries again within a second. After this long, nothing is known. */
const DISK_FULL_MS = 10_000;
/** A statement that has had no answer for this long is asked about. */
const SILENCE_MS = 4000;
/** A server that waits for the rest of a statement, or to send a result, may be on a slow network. */
const TRANSFER_MS = 30_000;

/** The state is `disabled` where the server does not track it. */
const BUSY_BACKENDS = `
  select pid, wait_event_type is not distinct from 'Client' as transferring,
    coalesce(query_start < now() - interval '1 second', true) as lasting
  from pg_stat_activity
  where usename = session_user and datname = current_database() and state not like 'idle%'
    and pid <> pg_backend_pid()`;

interface Backend {
  readonly pid: number;
  readonly transferring: boolean;
  readonly lasting: boolean;
}

/** What pg knows and does not declare. */
type PgClient = Client & { readonly processID: number | null; readonly readyForQuery?: boolean };

interface Connection {
  readonly client: PgClient;
  /** Bytes both ways at the last look, and since when that has been so. */
  traffic: number;
  quietSince: number;
  /** At the last look it was waiting for an answer that Postgres was not working on. */
  isSuspect: boolean;
}

const trafficOf = (socket: Socket): number => socket.bytesRead + socket.bytesWritten;

/**
 * A process's connections to Postgres. A network can drop one without a word while others work, and
 * its statement would wait for ever. No timeout could tell that from a slow statement: Postgres can.
 */
export class Connections {
  private readonly all = new Map<Socket, Connection>();
  private diskFullAt = -Infinity;

  get diskIsFull(): boolean {
    return performance.now() - this.diskFullAt < DISK_FULL_MS;
  }

  add(client: Client, socket: Socket): void {
    const quietSince = performance.now();
    this.all.set(socket, { client: client as PgClient, traffic: 0, quietSince, isSuspect: false });
    socket.once('close', () => this.all.delete(socket));
    client.connection.on('errorMessage', ({ code }: DatabaseError) => {
      if (code === DISK_FULL) this.diskFullAt = performance.now();
    });
  }

  cutAll(): void {
    for (const socket of this.all.keys()) socket.destroy();
  }

  /** To be called every second or so. Resolves to how many statements it made fail. */
  async cutDead(probes: Pool): Promise<number> {
    if (this.silent().length === 0) return 0;
    const [{ rows: busy }, isPooled] = await Promise.all([
      probes.query<Backend>(BUSY_BACKENDS),
      this.isPooled(probes),
    ]);
    let cut = 0;
    for (const [socket, connection] of this.silent()) {
      const { client, quietSince, isSuspect } = connection;
      // Behind a pooler nobody knows whose backend is whose, so any that is slow may be this one's.
      const own = busy.filter(({ pid, lasting }) =>
        isPooled ? lasting : pid === client.processID,
      );
      const mayTransfer = performance.now() - quietSince < TRANSFER_MS;
      connection.isSuspect = own.every(({ transferring }) => transferring && !mayTransfer);
      // At the first look its answer may have been on the way.
      if (!isSuspect || !connection.isSuspect) continue;
      cut++;
      socket.destroy();
      this.cutUnused(quietSince);
      // No timeout of the server's ends a backend in the middle of a transfer, or frees its locks.
      if (!isPooled && own[0]) await probes.query('select pg_terminate_backend($1)', [own[0].pid]);
    }
    return cut;
  }

  /** Those that have waited for an answer in silence. */
  private silent(): [Socket, Connection][] {
    const now = performance.now();
    return [...this.all].filter(([socket, connection]) => {
      const traffic = trafficOf(socket);
      if (traffic !== connection.traffic) {
        Object.assign(connection, { traffic, quietSince: now, isSuspect: false });
      }
      return connection.client.readyForQuery === false && now - connection.quietSince >= SILENCE_MS;
    });
  }

  /** Those that have not been heard from since probably went the same way, and each would hang once. */
  private cutUnused(since: number): void {
    for (const [socket, { client, quietSince }] of this.all) {
      const isUnused = client.readyForQuery && client.getTransactionStatus() === 'I';
      if (isUnused && quietSince <= since) socket.destroy();
    }
  }

  /** A pooler makes up the process id that it gives its client. */
  private async isPooled(probes: Pool): Promise<boolean> {
    const { rows } = await probes.query<{ pid: number }>('select pg_backend_pid() as pid');
    return ![...this.all.values()].some(({ client }) => client.processID === rows[0]?.pid);
  }
}
