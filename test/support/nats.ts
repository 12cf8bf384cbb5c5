import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { NatsConnection } from 'nats';
import {
  findNatsServer,
  freePort,
  privateNats,
  type NatsOptions,
  type Program,
} from '../../apps/cli/src/servers';
import { removeDirectory, temporaryDirectory } from './leftovers';
import { natsRelease, type ReleaseName } from './nats-releases';
import { RoutesBetweenNodes } from './routes-between-nodes';
import { directoryOn, keepLogElsewhere, type SmallDisk } from './small-disk';
import { search, TestServer } from './server';
import { writeTlsFiles } from './certificates';
import { until } from './until';

export interface TestNatsOptions {
  /** 3 makes a cluster, and its `env` asks for three-way replication. */
  nodes?: number;
  /** Another version than the one that `up` would choose. */
  release?: ReleaseName;
  tls?: boolean;
  /** A generated token unless given. */
  credentials?: NatsOptions['credentials'];
  /** For example `{ max_payload: 1048576, jetstream: { max_file_store: 50_000_000 } }`. */
  config?: NatsOptions['config'];
  /** One for each node. */
  disks?: SmallDisk[];
  /** The nodes reach each other through `routes`, which a test can cut. */
  linked?: boolean;
}

/** One nats-server or a cluster. Its methods act on every node; `nodes` has each alone. */
export class TestNats {
  /** The settings that point an app at it. */
  readonly env: Record<string, string>;

  constructor(
    readonly nodes: TestServer[],
    readonly url: string,
    readonly caFile: string | undefined,
    readonly routes?: RoutesBetweenNodes,
  ) {
    this.env = {
      HOOKJET_NATS_URL: url,
      ...(nodes.length >= 3 && { HOOKJET_STREAM_REPLICAS: '3' }),
      ...(caFile && { HOOKJET_NATS_TLS_CA_FILE: caFile }),
    };
  }

  start = (): Promise<void> => this.each((node) => node.start());
  stop = (): Promise<void> => this.each((node) => node.stop());
  kill = (): Promise<void> => this.each((node) => node.kill());
  restart = (): Promise<void> => this.each((node) => node.restart());
  freeze = (): Promise<void> => this.each((node) => node.freeze());
  thaw = (): Promise<void> => this.each((node) => node.thaw());
  close = (): Promise<void> => this.each((node) => node.close());

  /** Empties the store of a NATS that has been stopped or killed. */
  wipe = (): Promise<void> =>
    this.each((node) => removeDirectory(join(node.directory, 'jetstream')));

  connect(): Promise<NatsConnection> {
    return connectToNats(this.url, this.caFile);
  }

  nodeNamed(name: string | undefined): TestServer | undefined {
    return this.nodes.find((_, index) => nodeName(index) === name);
  }

  /** The node that leads this stream now. One that is cut off is `unasked`, since it cannot know. */
  leaderOf(stream: string, unasked?: TestServer): Promise<TestServer> {
    const urls = this.url.split(',').filter((_, index) => this.nodes[index] !== unasked);
    return until(async () => {
      const connection = await connectToNats(urls.join(','), this.caFile);
      try {
        const { cluster } = await (await connection.jetstreamManager()).streams.info(stream);
        return this.nodeNamed(cluster?.leader);
      } finally {
        await connection.close();
      }
    });
  }

  /** Waits until every stream has a leader, and every copy is up to date. */
  async whole(): Promise<void> {
    const behind = new Set<string>();
    const check = async (): Promise<boolean> => {
      const connection = await this.connect();
      try {
        const { streams } = await connection.jetstreamManager();
        if (behind.size === 0) for await (const name of streams.names()) behind.add(name);
        for (const name of behind) {
          const { cluster } = await streams.info(name);
          const isCurrent = cluster?.leader && cluster.replicas?.every(({ current }) => current);
          if (!isCurrent) throw new Error(`${name}: ${JSON.stringify(cluster)}`);
          behind.delete(name);
        }
        return true;
      } finally {
        await connection.close();
      }
    };
    await until(check, { what: 'every copy to be up to date', timeout: 120_000, interval: 200 });
  }

  private async each(act: (node: TestServer) => unknown): Promise<void> {
    await Promise.all(this.nodes.map(act));
  }
}

/**
 * A race between its threads leaves about one start in 30 of 2.10.27 unable to send Raft messages,
 * so that it never votes or holds a copy. On one thread it does not happen, nor in 2.15.1.
 */
const onOneThread = ({ path, env }: Program): Program => ({
  path,
  env: { ...env, GOMAXPROCS: '1' },
});

const nodeName = (index: number): string => `node-${index}`;

export { natsRelease };

export async function startNats(options: TestNatsOptions = {}): Promise<TestNats> {
  const { nodes = 1, credentials = { token: randomUUID() } } = options;
  const found = await (options.release ? natsRelease(options.release) : findNatsServer(search));
  const program = nodes > 1 && options.release !== 'current' ? onOneThread(found) : found;
  const tls = options.tls ? await writeTlsFiles(temporaryDirectory()) : undefined;
  const routePorts = await Promise.all(Array.from({ length: nodes }, () => freePort()));
  const routes = routePorts.map((port) => `nats://127.0.0.1:${port}`);
  const links = options.linked ? await RoutesBetweenNodes.on(routePorts) : undefined;

  const servers: TestServer[] = [];
  const urls: string[] = [];
  for (const [index, routePort] of routePorts.entries()) {
    const listen = `127.0.0.1:${routePort}`;
    const config = {
      server_name: nodeName(index),
      ...(nodes > 1 && { cluster: { name: 'test', listen, routes, ...links?.configOf(index) } }),
      ...(tls && { tls: { cert_file: tls.cert, key_file: tls.key } }),
      ...options.config,
      jetstream: {
        // 2.9 does not know this setting.
        ...(options.release === 'old' && { sync_interval: undefined }),
        ...options.config?.jetstream,
      },
    };
    const directory = directoryOn(options.disks?.[index]);
    const server = privateNats({ program, directory, port: await freePort(), credentials, config });
    if (options.disks) keepLogElsewhere(server);
    servers.push(new TestServer(server, directory));
    urls.push(tls ? server.url.replace('nats:', 'tls:') : server.url);
  }
  const nats = new TestNats(servers, urls.join(','), tls?.ca, links);
  await nats.start();
  if (nodes > 1) await until(() => placesCopyOnEach(nats), { what: 'the NATS cluster to form' });
  return nats;
}

async function placesCopyOnEach(nats: TestNats): Promise<boolean> {
  const connection = await nats.connect();
  try {
    const { streams } = await connection.jetstreamManager();
    await streams.add({ name: 'PROBE', num_replicas: nats.nodes.length, max_bytes: 1024 });
    return await streams.delete('PROBE');
  } finally {
    await connection.close();
  }
}

/** A plain client, for a URL as HOOKJET_NATS_URL takes it. The caller closes it. */
export async function connectToNats(url: string, caFile?: string): Promise<NatsConnection> {
  // Jest loads modules afresh for each file, and most files never talk to NATS.
  const { connect } = await import('nats');
  const urls = url.split(',').map((text) => new URL(text));
  const [username, password] = [urls[0].username, urls[0].password].map(decodeURIComponent);
  return connect({
    servers: urls.map(({ host }) => host),
    ...(password ? { user: username, pass: password } : { token: username }),
    ...(caFile && { tls: { caFile } }),
  });
}
