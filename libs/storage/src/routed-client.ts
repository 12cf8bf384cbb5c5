import { Socket } from 'node:net';
import { userInfo } from 'node:os';
import { TLSSocket } from 'node:tls';
import { Outage } from '@hookjet/errors';
import type { PostgresUrl } from '@hookjet/settings';
import { Client, type ClientConfig, type DatabaseError } from 'pg';
import { dial, nameOf, type Route, routesOf } from './dial';
import { READ_ONLY, requireFitness } from './fitness';

export const CONNECT_TIMEOUT_MS = 10_000;

/** The first release used plain `hookjet`, which is how `migrate` knows that one of its apps runs. */
const APPLICATION_NAME = 'hookjet/2';

/** The SQLSTATE of a login that pg_hba.conf does not allow, as with or without TLS. */
const TURNED_AWAY = '28000';

/** pg reads a time in any other style as null. PgBouncer keeps this setting apart for each client. */
const ISO_DATES = `
  select set_config('DateStyle', 'ISO', false) where current_setting('DateStyle') not like 'ISO%'`;

type Fault = NodeJS.ErrnoException;
export type ClientClass = new (config?: ClientConfig) => Client;
/** Is told of each client as it is made, and of the socket beneath any TLS. */
export type ClientObserver = (client: Client, socket: Socket) => void;

/** The SQLSTATE is for the ORM, which keeps an error's members but not its class. */
class CannotConnect extends Outage {
  readonly code = '08001';
}

const reasonOf = ({ message, code = '' }: Fault): string =>
  message.includes(code) ? message : `${message} (${code})`.trim();

/** Finds the route that leads to the primary, and keeps to it until it fails. */
class Router {
  private found?: Promise<Route>;

  constructor(
    private readonly url: PostgresUrl,
    private readonly tryOut: (route: Route) => Promise<void>,
  ) {}

  route(): Promise<Route> {
    return (this.found ??= this.search());
  }

  forget(failed: Promise<Route>): void {
    if (this.found === failed) this.found = undefined;
  }

  private async search(): Promise<Route> {
    const servers = routesOf(this.url);
    const [first, ...others] = servers.flat();
    if (first && others.length === 0) return first;
    const faults = new Set<string>();
    for (const routes of servers) {
      for (const route of routes) {
        try {
          await this.tryOut(route);
          return route;
        } catch (error) {
          faults.add(`${nameOf(route)}: ${reasonOf(error as Fault)}`);
          if ((error as Fault).code !== TURNED_AWAY) break;
        }
      }
    }
    throw new CannotConnect([...faults].join('; '));
  }
}

/** Ends the login unless the server proves itself through TLS, and before any password is sent. */
function demandChannelBinding({ connection }: Client): void {
  const refuse = (): void => {
    const reason = 'the server does not log in with SCRAM over TLS (channel_binding=require)';
    connection.stream.destroy();
    connection.emit('error', new Error(reason));
  };
  let proven = false;
  connection
    .once('authenticationCleartextPassword', refuse)
    .once('authenticationMD5Password', refuse)
    .once('authenticationSASL', ({ mechanisms }: { mechanisms: string[] }) => {
      const canBind = connection.stream instanceof TLSSocket;
      if (!canBind || !mechanisms.includes('SCRAM-SHA-256-PLUS')) refuse();
    })
    .once('authenticationSASLFinal', () => (proven = true))
    .once('authenticationOk', () => proven || refuse());
}

/**
 * pg's client, for what libpq does and pg does not: several hosts, and TLS only where it is offered
 * or demanded. It connects only to a database that is fit for use, and ends if that takes no writes.
 */
export function routedClient(url: PostgresUrl, observer?: ClientObserver): ClientClass {
  const timeoutMs = (url.connect_timeout ?? CONNECT_TIMEOUT_MS / 1000) * 1000;
  const router: Router = new Router(url, async (route) => {
    const scout = new RoutedClient();
    await scout.open(Promise.resolve(route));
    await scout.end();
  });

  class RoutedClient extends Client {
    constructor({ types, query_timeout }: ClientConfig = {}) {
      super({
        types,
        query_timeout,
        user: url.user ?? process.env.USER ?? userInfo().username,
        password: url.password,
        database: url.dbname,
        options: url.options,
        application_name: url.application_name ?? url.fallback_application_name ?? APPLICATION_NAME,
        stream: () => new Socket(),
        ssl: false,
        sslnegotiation: 'postgres',
      });
      observer?.(this, this.connection.stream as Socket);
      // A lost connection fails its query; as an unheard event it would also end the process.
      this.on('error', () => undefined);
      this.connection.on('errorMessage', ({ code }: DatabaseError) => {
        // After a failover the address leads elsewhere, but an open connection never would.
        if (code === READ_ONLY) this.connection.stream.destroy();
      });
    }

    override connect(): Promise<Client>;
    override connect(done: (error: Error | null) => void): void;
    override connect(done?: (error: Error | null) => void): Promise<Client> | void {
      const connected = this.follow(router.route());
      return done ? void connected.then(() => done(null), done) : connected;
    }

    /** A pool gives up on a connection by destroying its socket. */
    async open(route: Promise<Route>): Promise<void> {
      const socket = this.connection.stream as Socket;
      const cut = new Promise<never>((_, reject) => {
        const error = new Error('Connection terminated unexpectedly');
        // What the server or TLS said last is the better reason, so it gets its turn first.
        socket.on('error', reject).once('close', () => setImmediate(reject, error));
      });
      try {
        await Promise.race([cut, route.then((found) => this.logIn(socket, found))]);
      } catch (error) {
        socket.destroy();
        throw error;
      }
    }

    private async follow(route: Promise<Route>): Promise<Client> {
      try {
        await this.open(route);
        return this;
      } catch (error) {
        // A search that is still under way goes on, for whoever comes next.
        const forget = (): void => router.forget(route);
        void route.then(forget, forget);
        throw error instanceof CannotConnect ? error : new CannotConnect(reasonOf(error as Fault));
      }
    }

    private async logIn(socket: Socket, route: Route): Promise<void> {
      if (socket.destroyed) return;
      const giveUp = (): void => void socket.destroy(new Error('timeout expired'));
      const timer = timeoutMs > 0 ? setTimeout(giveUp, timeoutMs).unref() : undefined;
      try {
        this.adopt(await dial(socket, route, url), route);
        if (url.channel_binding === 'require') demandChannelBinding(this);
        await super.connect();
        await requireFitness(this);
        await this.query(ISO_DATES);
      } finally {
        clearTimeout(timer);
      }
    }

    /** Has pg take a stream that is connected already for its own. */
    private adopt(stream: Socket, { host, port }: Route): void {
      const connect = (): void => process.nextTick(() => stream.emit('connect'));
      Object.assign(this.connection, { stream: Object.assign(stream, { connect }) });
      const enableChannelBinding = stream instanceof TLSSocket && url.channel_binding !== 'disable';
      Object.assign(this, { enableChannelBinding });
      // By these it finds a password in ~/.pgpass.
      Object.assign(Reflect.get(this, 'connectionParameters') as object, { host, port });
    }
  }
  return RoutedClient;
}
