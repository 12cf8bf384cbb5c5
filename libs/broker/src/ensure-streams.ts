import { NewerRecord } from '@hookjet/errors';
import type { Settings } from '@hookjet/settings';
import type { JetStreamManager, NatsConnection, StreamConfig } from 'nats';
import { connectToNats } from './connect';
import { natsConnectionOptions } from './connection-options';
import { cannotHaveCopies, COPIES } from './copies';
import { ServerUnfit } from './errors';
import { isCurrent, type Layout, LAYOUT_VERSION, planStreams, type StreamPlan } from './layout';
import { Namespace } from './namespace';
import { NO_LIMITS, partitionsWithin, readLimits, requireRoom } from './limits';
import { reserveRoom } from './reserve';

export interface EnsuredStreams {
  readonly layout: Layout;
  /** Of the layout's stream, which the other streams follow. */
  readonly copies: number;
  /** Whether the streams have sizes of their own. */
  readonly sized: boolean;
  readonly names: readonly string[];
  readonly created: readonly string[];
}

export interface Link {
  readonly connection: NatsConnection;
  readonly manager: JetStreamManager;
  readonly namespace: Namespace;
}

export async function linkOver(connection: NatsConnection, namespace: Namespace): Promise<Link> {
  return { connection, manager: await connection.jetstreamManager({ checkAPI: false }), namespace };
}

/** For a command, which has no standing connection. */
export async function linkTo(settings: Settings): Promise<Link> {
  const connection = await connectToNats(natsConnectionOptions(settings));
  return linkOver(connection, new Namespace(settings.namespace));
}

/** A cluster elects a leader for each new stream, and drops requests if too many wait. */
const CREATED_AT_ONCE = 16;

export const defaultCopies = ({ connection }: Link): number =>
  connection.info?.cluster ? COPIES : 1;

export function layoutIn({ description }: StreamConfig): Layout {
  const layout = JSON.parse(description ?? '{}') as Layout;
  if (!(layout.version <= LAYOUT_VERSION)) {
    throw new NewerRecord(
      `the streams have layout ${layout.version}, which this release does not know`,
    );
  }
  if (layout.restoring)
    throw new ServerUnfit('`hookjet restore` has not finished: wait for it, or run it again');
  return layout;
}

/** Of processes that race to record a layout, all but one fail here, and then read that one's layout. */
async function createLayoutStream(
  link: Link,
  settings: Settings,
  wanted: number | undefined,
): Promise<StreamConfig> {
  const create = async (copies: number): Promise<StreamConfig> => {
    const limits = await readLimits(link.manager, settings, copies);
    const partitions = wanted ?? partitionsWithin(limits);
    // This stream fixes the number of partitions, so it is made only if all the rest will fit.
    requireRoom(limits, settings, partitions, true);
    const layout = { version: LAYOUT_VERSION, partitions, createdAt: Date.now() };
    const plan = planStreams(settings, layout, copies, limits).find(
      ({ name }) => name === link.namespace.layout.name,
    );
    return (await link.manager.streams.add(plan as StreamPlan)).config;
  };
  if (settings.streamReplicas !== undefined) return create(settings.streamReplicas);
  return create(defaultCopies(link)).catch((error: unknown) => {
    if (cannotHaveCopies(error)) return create(1);
    throw error;
  });
}

export async function findLayoutStream({
  manager: { streams },
  namespace,
}: Link): Promise<{ names: Set<string>; recorded?: StreamConfig }> {
  // A cluster leaves a stream that has no leader out of the list, but not out of the names.
  const names = new Set<string>();
  for await (const name of streams.names()) names.add(name);
  return names.has(namespace.layout.name)
    ? { names, recorded: (await streams.info(namespace.layout.name)).config }
    : { names };
}

async function createTheRest(
  { manager, namespace }: Link,
  settings: Settings,
  recorded: StreamConfig,
  missing: readonly string[],
): Promise<void> {
  const layout = layoutIn(recorded);
  const copies = settings.streamReplicas ?? recorded.num_replicas;
  const limits = await readLimits(manager, settings, copies);
  requireRoom(limits, settings, layout.partitions, false);
  const rest = planStreams(settings, layout, copies, limits).filter(
    ({ name }) => name !== namespace.layout.name && missing.includes(name),
  );
  while (rest.length > 0) {
    await Promise.all(rest.splice(0, CREATED_AT_ONCE).map((plan) => manager.streams.add(plan)));
  }
  await reserveRoom(manager, settings, layout, limits);
}

/** Creates the streams that are missing. Safe to run from many processes at once. */
export async function ensureStreams(
  link: Link,
  settings: Settings,
  { knownPartitions, toMigrate = false }: { knownPartitions?: number; toMigrate?: boolean },
): Promise<EnsuredStreams> {
  const found = await findLayoutStream(link);
  const recorded =
    found.recorded ??
    (await createLayoutStream(link, settings, knownPartitions ?? settings.partitions));
  const layout = layoutIn(recorded);
  if (!isCurrent(layout) && !toMigrate) {
    throw new ServerUnfit('the streams have an earlier layout: run `hookjet migrate`');
  }
  const copies = recorded.num_replicas;
  const names = planStreams(settings, layout, copies, NO_LIMITS).map(({ name }) => name);
  const created = names.filter((name) => !found.names.has(name));
  if (created.length > 0) await createTheRest(link, settings, recorded, created);
  return { layout, copies, sized: recorded.max_bytes > 0, names, created };
}
