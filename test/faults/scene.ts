import { type App, type Role, type Stack, startStack, until } from '../support';
import { type Link, linkTo } from '../support/link';
import type { ReleaseName } from '../support/nats-releases';
import { createOutbox, type TestOutbox } from '../support/outbox';
import { createSmallDisk, type SmallDisk } from '../support/small-disk';

export const WAYS = ['rest', 'source', 'outbox'] as const;
export type WayName = (typeof WAYS)[number];

export interface SceneOptions {
  seed: number;
  /** At least this many are published, shared among the faults. */
  events: number;
  rate: number;
  /** The ways in that are used. REST always is. */
  ways: readonly WayName[];
  partitions: number;
  leaseMs: number;
  /** How long an attempt, and so a clean stop, waits for the receiver, if not the defaults. */
  timeout?: string;
  /** Of nats-server, if not the one that `up` would choose. */
  release?: ReleaseName;
  /** Another build's main.js. */
  main?: string;
}

export interface Scene extends SceneOptions {
  readonly stack: Stack;
  /** The two APIs come first. */
  readonly apps: App[];
  /** A database of its own in Hookjet's Postgres, so that it meets the same faults. */
  readonly outbox?: TestOutbox;
  /** From the apps to each server. These and the disks are there only if a fault needs them. */
  readonly links: { nats: Link[]; postgres: Link[] };
  readonly disks: { nats?: SmallDisk[]; postgres?: SmallDisk };
}

export type Complain = (complaint: string) => void;

export interface Fault {
  readonly name: string;
  /** Whether a request may be sent twice because of it. */
  readonly mayRepeat: boolean;
  /** The broker can come back from it with a replica that differs, and that shows in later rounds. */
  readonly harmsBroker?: boolean;
  readonly needs?: 'links' | 'disks' | 'outbox';
  /**
   * Breaks something, leaves it broken for a while, and mends it. A fault that could pass unnoticed
   * resolves to how often it bit.
   */
  inflict(scene: Scene, complain: Complain): Promise<number | void>;
}

const ROLES = ['api', 'api', 'fanout', 'fanout', 'delivery', 'delivery'] as const;
const NODES = 3;
const MIB = 2 ** 20;
/** However few events are asked for, publishing goes on for as long as the faults take. */
const SECONDS_A_FAULT = 30;

export const replicas = ({ apps }: Scene, role: Role): App[] =>
  apps.filter((app) => app.role === role);

/** Complains unless it comes true in time. */
export async function demand(
  holds: () => unknown,
  complaint: string,
  complain: Complain,
): Promise<void> {
  await until(holds, { timeout: 60_000, interval: 200 }).catch(() => complain(complaint));
}

/** Whether its `/readyz` blames this server. */
export async function misses(app: App, server: 'nats' | 'postgres'): Promise<boolean> {
  return (await app.ops('/readyz')).body.not_ready?.includes(server) ?? false;
}

/** They are in memory, so each is only as large as the run needs. */
async function createDisks(events: number) {
  const natsBytes = 256 * MIB + events * 3000;
  try {
    const nats = await Promise.all(Array.from({ length: NODES }, () => createSmallDisk(natsBytes)));
    return { nats, natsBytes, postgres: await createSmallDisk(512 * MIB + events * 5000) };
  } catch (cause) {
    const advice = 'To run the others, name the full-disk faults after --without.';
    throw new Error(`The servers cannot have disks of their own here. ${advice}`, { cause });
  }
}

export async function setScene(options: SceneOptions, faults: Fault[]): Promise<Scene> {
  const { partitions, leaseMs, timeout, release, main, rate } = options;
  const [linked, onDisks] = ['links', 'disks'].map((need) =>
    faults.some(({ needs }) => needs === need),
  );
  const events = Math.max(options.events, faults.length * SECONDS_A_FAULT * rate);
  const disks = onDisks ? await createDisks(events) : undefined;
  const stack = await startStack(
    {
      HOOKJET_PARTITIONS: String(partitions),
      HOOKJET_LEASE_TTL: `${leaseMs}ms`,
      HOOKJET_STOP_TIMEOUT: timeout,
    },
    {
      nats: {
        nodes: NODES,
        release,
        linked,
        disks: disks?.nats,
        config: disks && { jetstream: { max_file_store: disks.natsBytes } },
      },
      postgres: { disk: disks?.postgres, config: disks && { max_wal_size: '256MB' } },
    },
  );
  await stack.migrate();
  const [nats, postgres] = await Promise.all(
    [stack.natsUrl, stack.databaseUrl].map((url) => (linked ? linkTo(url) : { url, links: [] })),
  );
  const env = { HOOKJET_NATS_URL: nats.url, HOOKJET_DATABASE_URL: postgres.url };
  const apps = await Promise.all(ROLES.map((role) => stack.startApp(role, env, { main })));
  const outbox = options.ways.includes('outbox')
    ? await createOutbox(stack.databaseUrl)
    : undefined;
  if (outbox) {
    const HOOKJET_OUTBOX_URL = postgres.links[0]?.inPlaceOf(outbox.url) ?? outbox.url;
    const relays = apps
      .slice(0, 2)
      .map((api) => outbox.startRelay(api, { HOOKJET_OUTBOX_URL }, { main }));
    apps.push(...(await Promise.all(relays)));
  }
  const links = { nats: nats.links, postgres: postgres.links };
  return { ...options, stack, apps, outbox, links, disks: disks ?? {} };
}
