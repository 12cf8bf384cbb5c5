import { NewerRecord } from '@hookjet/errors';
import type { Settings } from '@hookjet/settings';
import { connect, type JetStreamManager, type NatsConnection, type StreamConfig } from 'nats';
import { natsConnectionOptions } from './connection-options';
import { liftConsumerLimits } from './consumer-limit';
import { cannotHaveCopies, COPIES } from './copies';
import { FACTS, type Layout, LAYOUT_VERSION, planStreams, type StreamPlan } from './layout';
import { persist } from './persist';
import { faultOfServer, ServerTooOld } from './server-version';

export interface EnsuredStreams {
  readonly layout: Layout;
  /** Of FACTS, which the other streams follow. */
  readonly copies: number;
  readonly names: readonly string[];
  readonly created: readonly string[];
}

interface Link {
  readonly connection: NatsConnection;
  readonly manager: JetStreamManager;
}

/** A cluster elects a leader for each new stream, and drops requests if too many wait. */
const CREATED_AT_ONCE = 16;
const MIGRATION_TIMEOUT_MS = 30_000;
const ADJUSTABLE = ['num_replicas', 'duplicate_window', 'max_age'] as const;

const defaultCopies = ({ connection }: Link): number => (connection.info?.cluster ? COPIES : 1);

function layoutIn({ description }: StreamConfig): Layout {
  const layout = JSON.parse(description ?? '{}') as Layout;
  if (layout.version !== LAYOUT_VERSION) {
    throw new NewerRecord(
      `the streams have layout ${layout.version}, which this release does not know`,
    );
  }
  return layout;
}

/** Of processes that race to make FACTS, all but one fail here, and then read that one's layout. */
async function createFacts(
  link: Link,
  settings: Settings,
  partitions: number,
): Promise<StreamConfig> {
  const layout = { version: LAYOUT_VERSION, partitions, createdAt: Date.now() };
  const create = async (copies: number): Promise<StreamConfig> => {
    const plan = planStreams(settings, layout, copies).find(({ name }) => name === FACTS.name);
    return (await link.manager.streams.add(plan as StreamPlan)).config;
  };
  if (settings.streamReplicas !== undefined) return create(settings.streamReplicas);
  return create(defaultCopies(link)).catch((error: unknown) => {
    if (cannotHaveCopies(error)) return create(1);
    throw error;
  });
}

/** Creates the streams that are missing. Safe to run from many processes at once. */
export async function ensureStreams(
  link: Link,
  settings: Settings,
  knownPartitions?: number,
): Promise<EnsuredStreams> {
  const { streams } = link.manager;
  // A cluster leaves a stream that has no leader out of the list, but not out of the names.
  const names = new Set<string>();
  for await (const name of streams.names()) names.add(name);
  const facts = names.has(FACTS.name)
    ? (await streams.info(FACTS.name)).config
    : await createFacts(link, settings, knownPartitions ?? settings.partitions);
  const layout = layoutIn(facts);
  const copies = facts.num_replicas;

  const plans = planStreams(settings, layout, settings.streamReplicas ?? copies);
  const missing = plans.filter(({ name }) => !names.has(name));
  const rest = missing.filter(({ name }) => name !== FACTS.name);
  while (rest.length > 0) {
    await Promise.all(rest.splice(0, CREATED_AT_ONCE).map((plan) => streams.add(plan)));
  }
  const nameOf = ({ name }: StreamPlan): string => name;
  return { layout, copies, names: plans.map(nameOf), created: missing.map(nameOf) };
}

async function adjust(link: Link, config: StreamConfig, plan: StreamPlan): Promise<void> {
  const changes = ADJUSTABLE.filter(
    (field) => plan[field] !== undefined && plan[field] !== config[field],
  ).map((field) => [field, plan[field]] as const);
  if (changes.length > 0) await link.manager.streams.update(plan.name, Object.fromEntries(changes));
}

async function adjustStreams(link: Link, settings: Settings): Promise<void> {
  const { layout } = await ensureStreams(link, settings);
  const asked = settings.streamReplicas;
  for (const plan of planStreams(settings, layout, asked ?? defaultCopies(link))) {
    const { config } = await link.manager.streams.info(plan.name);
    const keepCopies = (): Promise<void> =>
      adjust(link, config, { ...plan, num_replicas: config.num_replicas });
    if (asked === undefined && config.num_replicas >= defaultCopies(link)) {
      await keepCopies();
    } else {
      await adjust(link, config, plan).catch((error: unknown) => {
        if (asked === undefined && cannotHaveCopies(error)) return keepCopies();
        throw error;
      });
    }
  }
  await liftConsumerLimits(link.manager, layout.partitions);
}

/** Also brings existing streams in line with the settings, which a running app never does. */
export async function migrateStreams(settings: Settings): Promise<void> {
  const connection = await connect(natsConnectionOptions(settings));
  let failure: unknown;
  try {
    const fault = faultOfServer(connection.info);
    if (fault) throw fault;
    const link = { connection, manager: await connection.jetstreamManager({ checkAPI: false }) };
    await persist(
      () => adjustStreams(link, settings),
      AbortSignal.timeout(MIGRATION_TIMEOUT_MS),
      (error) => (failure = error),
    );
  } catch (error) {
    if (error instanceof ServerTooOld) throw error;
    throw new Error(`the streams could not be set up: ${String(failure ?? error)}`, {
      cause: error,
    });
  } finally {
    await connection.close();
  }
}
