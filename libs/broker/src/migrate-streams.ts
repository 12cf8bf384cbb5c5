import { setImmediate as nextTurn } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { FactOrigin } from '@hookjet/records';
import type { Settings } from '@hookjet/settings';
import type { StreamConfig } from 'nats';
import { FirstReleaseIds } from './appending/claim-stored';
import { connectToNats } from './connect';
import { natsConnectionOptions } from './connection-options';
import { liftConsumerLimits } from './consumer-limit';
import { cannotHaveCopies } from './copies';
import {
  defaultCopies,
  ensureStreams,
  findLayoutStream,
  layoutIn,
  type Link,
  linkOver,
} from './ensure-streams';
import { ServerUnfit } from './errors';
import { countStreams, planStreams, type StreamPlan } from './layout';
import { type Limits, partitionsWithin, readLimits, requireRoom, USUAL_PARTITIONS } from './limits';
import { Namespace } from './namespace';
import { persist } from './persist';
import { deniedIn, lastingRefusal, tryPermissions } from './refusals';
import { reserveRoom } from './reserve';
import { faultOfServer } from './server-version';
import { lastMovedFacts, type MovedFact, splitFacts } from './split-facts';

const MIGRATION_TIMEOUT_MS = 30_000;
const ADJUSTABLE = ['num_replicas', 'duplicate_window', 'max_age', 'subjects'] as const;

async function adjust(link: Link, config: StreamConfig, plan: StreamPlan): Promise<void> {
  const changes = ADJUSTABLE.filter(
    (field) => plan[field] !== undefined && !isDeepStrictEqual(plan[field], config[field]),
  ).map((field) => [field, plan[field]] as const);
  if (changes.length > 0) await link.manager.streams.update(plan.name, Object.fromEntries(changes));
}

/** What the operator should know of limits that Hookjet works under. */
function notesOn(limits: Limits, settings: Settings, partitions: number): string[] {
  const isTight = limits.streams < countStreams(USUAL_PARTITIONS) || limits.reservable;
  const hasFewer = settings.partitions === undefined && partitions < USUAL_PARTITIONS;
  return [
    isTight && hasFewer && `To fit the NATS account, the number of partitions is ${partitions}`,
    limits.reservable &&
      "With the NATS account's max_bytes_required, each partition has a fixed part of the storage",
    limits.consumers < Infinity &&
      `With the NATS account's max_consumers, ${limits.consumers} endpoints in a partition can have waiting deliveries read at once, and the others wait their turn`,
  ].filter((note) => typeof note === 'string');
}

async function adjustStreams(link: Link, settings: Settings): Promise<string[]> {
  const { layout, copies } = await ensureStreams(link, settings, { toMigrate: true });
  const limits = await readLimits(link.manager, settings, copies);
  requireRoom(limits, settings, layout.partitions, false);
  const asked = settings.streamReplicas;
  const plans = planStreams(settings, layout, asked ?? defaultCopies(link), limits);
  for (const plan of plans) {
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
  await reserveRoom(link.manager, settings, layout, limits);
  await liftConsumerLimits(link, layout.partitions);
  await tryPermissions(link.connection, link.namespace, plans);
  return notesOn(limits, settings, layout.partitions);
}

/** Repeats `work` while a cluster elects its leaders, but ends at once on a refusal that will last. */
async function onServer<Result>(
  settings: Settings,
  work: (link: Link) => Promise<Result>,
): Promise<Result> {
  const connection = await connectToNats(natsConnectionOptions(settings));
  const namespace = new Namespace(settings.namespace);
  const refused = new AbortController();
  let failure: unknown;
  const watch = async (): Promise<void> => {
    for await (const status of connection.status()) {
      const denied = deniedIn(status, namespace);
      if (denied) refused.abort(new ServerUnfit(denied));
    }
  };
  try {
    const fault = faultOfServer(connection.info);
    if (fault) throw fault;
    void watch();
    const link = await linkOver(connection, namespace);
    const signal = AbortSignal.any([refused.signal, AbortSignal.timeout(MIGRATION_TIMEOUT_MS)]);
    const result = await persist(
      () => work(link),
      signal,
      (error) => {
        const refusal = lastingRefusal((failure = error), connection, namespace);
        if (refusal) refused.abort(refusal);
      },
    );
    await nextTurn();
    refused.signal.throwIfAborted();
    return result;
  } catch (error) {
    refused.signal.throwIfAborted();
    if (error instanceof ServerUnfit) throw error;
    throw new Error(`the streams could not be set up: ${String(failure ?? error)}`, {
      cause: error,
    });
  } finally {
    await connection.close();
  }
}

/**
 * Also brings existing streams in line with the settings, which a running app never does. Resolves to
 * notes for the operator.
 */
export async function migrateStreams(settings: Settings): Promise<string[]> {
  const notes = await onServer(settings, (link) => adjustStreams(link, settings));
  const ids = new FirstReleaseIds(settings.idempotencyWindow);
  while ((await onServer(settings, (link) => ids.claimSome(link))) === 'more');
  // Last, since there is no way back from here: whatever the server refuses has been met by now.
  while ((await onServer(settings, splitFacts)) === 'more');
  return notes;
}

/** For each partition, the last fact that layout 1 had stored at or before this place. */
export function findMovedFacts(
  settings: Settings,
  through: FactOrigin,
): Promise<(MovedFact | undefined)[]> {
  return onServer(settings, (link) => lastMovedFacts(link, through));
}

/** Rejects if the server is away, refuses us, or has limits that will not do. It changes nothing. */
export function checkServer(settings: Settings): Promise<void> {
  return onServer(settings, async (link) => {
    const { recorded } = await findLayoutStream(link);
    const copies = settings.streamReplicas ?? recorded?.num_replicas ?? defaultCopies(link);
    const limits = await readLimits(link.manager, settings, copies);
    const { partitions = partitionsWithin(limits) } = recorded ? layoutIn(recorded) : settings;
    requireRoom(limits, settings, partitions, !recorded);
  });
}
