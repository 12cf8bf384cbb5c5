import { NewerRecord } from '@hookjet/errors';
import type { Settings } from '@hookjet/settings';
import { connect, type JetStreamManager, type StreamConfig } from 'nats';
import { natsConnectionOptions } from './connection-options';
import { FACTS, type Layout, LAYOUT_VERSION, planStreams, type StreamPlan } from './layout';
import { persist } from './persist';

export interface EnsuredStreams {
  readonly layout: Layout;
  readonly created: readonly string[];
}

/** A cluster elects a leader for each new stream, and drops requests if too many wait. */
const CREATED_AT_ONCE = 16;
const MIGRATION_TIMEOUT_MS = 30_000;
const ADJUSTABLE = ['num_replicas', 'duplicate_window', 'max_age'] as const;

async function listStreams(manager: JetStreamManager): Promise<Map<string, StreamConfig>> {
  const configs = new Map<string, StreamConfig>();
  for await (const { config } of manager.streams.list()) configs.set(config.name, config);
  return configs;
}

async function recordedLayout(manager: JetStreamManager): Promise<Layout> {
  const { config } = await manager.streams.info(FACTS.name);
  const layout = JSON.parse(config.description ?? '{}') as Layout;
  if (layout.version !== LAYOUT_VERSION) {
    throw new NewerRecord(
      `the streams have layout ${layout.version}, which this release does not know`,
    );
  }
  return layout;
}

/** Creates the streams that are missing. Safe to run from many processes at once. */
export async function ensureStreams(
  manager: JetStreamManager,
  settings: Settings,
  knownPartitions?: number,
): Promise<EnsuredStreams> {
  // A cluster leaves a stream that has no leader out of the list, but not out of the names.
  const names = new Set<string>();
  for await (const name of manager.streams.names()) names.add(name);
  const partitions = knownPartitions ?? settings.partitions;
  const layout = names.has(FACTS.name)
    ? await recordedLayout(manager)
    : { version: LAYOUT_VERSION, partitions, createdAt: Date.now() };

  // Of processes that race to make FACTS, all but one fail here, and then read that one's layout.
  const missing = planStreams(settings, layout).filter(({ name }) => !names.has(name));
  for (let start = 0; start < missing.length; start += CREATED_AT_ONCE) {
    const some = missing.slice(start, start + CREATED_AT_ONCE);
    await Promise.all(some.map((plan) => manager.streams.add(plan)));
  }
  return { layout, created: missing.map(({ name }) => name) };
}

function differs(plan: StreamPlan, config: StreamConfig): boolean {
  return ADJUSTABLE.some((field) => plan[field] !== undefined && plan[field] !== config[field]);
}

/** Also brings existing streams in line with the settings, which a running app never does. */
export async function migrateStreams(settings: Settings): Promise<void> {
  const connection = await connect(natsConnectionOptions(settings));
  let failure: unknown;
  try {
    const manager = await connection.jetstreamManager({ checkAPI: false });
    const migrate = async (): Promise<void> => {
      const { layout } = await ensureStreams(manager, settings);
      const configs = await listStreams(manager);
      for (const plan of planStreams(settings, layout)) {
        const config = configs.get(plan.name);
        if (config && differs(plan, config)) await manager.streams.update(plan.name, plan);
      }
    };
    await persist(migrate, AbortSignal.timeout(MIGRATION_TIMEOUT_MS), (error) => (failure = error));
  } catch (error) {
    throw new Error(`the streams could not be set up: ${String(failure ?? error)}`, {
      cause: error,
    });
  } finally {
    await connection.close();
  }
}
