import net, { type AddressInfo, type Socket } from 'node:net';
import { closeLater } from './leftovers';
import { listenOnFreePort } from './ports';

interface Connection {
  readonly ends: [client: Socket, server?: Socket];
  /** What had been read from both ends when it was dropped. */
  readBeforeDrop?: number;
}

const LOOPBACK = /@127\.0\.0\.1:\d+/;

const bytesRead = ({ ends }: Connection): number =>
  ends.reduce((sum, end) => sum + (end?.bytesRead ?? 0), 0);

/**
 * The network to one server on loopback. A connection that it drops is neither reset nor closed:
 * nothing more passes either way, for ever, and what is written to it piles up at the writer.
 */
export class Link {
  private readonly connections = new Set<Connection>();
  private readonly server = net.createServer({ allowHalfOpen: true, noDelay: true });
  private newOnes: 'pass' | 'dropped' | 'refused' = 'pass';

  private constructor(target: number) {
    this.server.on('connection', (client) => this.carry(client, target));
    closeLater(() => this.close());
  }

  static async to(port: number): Promise<Link> {
    const link = new Link(port);
    await listenOnFreePort(link.server);
    return link;
  }

  get port(): number {
    return (this.server.address() as AddressInfo).port;
  }

  /** How many connections it carries. */
  get open(): number {
    return this.working.length;
  }

  /** How many dropped connections somebody has written to in vain. */
  get swallowing(): number {
    return [...this.connections].filter(
      (each) => bytesRead(each) > (each.readBeforeDrop ?? Infinity),
    ).length;
  }

  /** The same URL, through this link. */
  inPlaceOf(url: string): string {
    if (!LOOPBACK.test(url)) throw new Error('A link leads only to a server on 127.0.0.1');
    return url.replace(LOOPBACK, `@127.0.0.1:${this.port}`);
  }

  /** Drops open connections, as a firewall that has forgotten them does. New ones work. */
  drop(which: (index: number) => boolean = () => true): void {
    this.working.filter((_, index) => which(index)).forEach((each) => this.silence(each));
  }

  /** Drops every connection, new ones included, until it is mended. */
  cut(): void {
    this.newOnes = 'dropped';
    this.drop();
  }

  /** Closes new connections at once, until it is mended. */
  refuse(): void {
    this.newOnes = 'refused';
  }

  mend(): void {
    this.newOnes = 'pass';
  }

  private get working(): Connection[] {
    return [...this.connections].filter(({ readBeforeDrop }) => readBeforeDrop === undefined);
  }

  private carry(client: Socket, port: number): void {
    if (this.newOnes === 'refused') return void client.destroy();
    const connection: Connection = { ends: [client.on('error', () => undefined)] };
    this.connections.add(connection);
    if (this.newOnes === 'dropped') return this.silence(connection);
    const server = net.connect({ port, host: '127.0.0.1', allowHalfOpen: true, noDelay: true });
    connection.ends.push(server.on('error', () => undefined));
    client.pipe(server).pipe(client);
    const closed = (): void => {
      if (connection.readBeforeDrop !== undefined) return;
      this.connections.delete(connection);
      for (const end of [client, server]) end.destroySoon();
    };
    client.on('close', closed);
    server.on('close', closed);
  }

  private silence(connection: Connection): void {
    connection.readBeforeDrop = bytesRead(connection);
    for (const end of connection.ends) end?.unpipe().pause();
  }

  private async close(): Promise<void> {
    for (const { ends } of this.connections) for (const end of ends) end?.destroy();
    await new Promise((resolve) => this.server.close(resolve));
  }
}

/** A link to each server of a URL, as HOOKJET_NATS_URL or HOOKJET_DATABASE_URL takes it. */
export async function linkTo(urls: string): Promise<{ url: string; links: Link[] }> {
  const each = urls.split(',');
  const links = await Promise.all(each.map((url) => Link.to(Number(new URL(url).port))));
  return { url: links.map((link, index) => link.inPlaceOf(each[index])).join(','), links };
}
