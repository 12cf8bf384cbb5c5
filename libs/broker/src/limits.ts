import bytes from 'bytes';
import ms, { type StringValue } from 'ms';
import type { Settings } from '@hookjet/settings';
import { type JetStreamManager, nanos } from 'nats';
import { hasCode, JetStreamCode, ServerUnfit } from './errors';
import { countShares, countStreams, FIXED_BYTES, LEAST_BYTES } from './layout';
import { Namespace } from './namespace';

/** What the server and the account allow Hookjet. A limit that they do not set is infinite. */
export interface Limits {
  /** Beside other people's. */
  readonly streams: number;
  /** On each stream. */
  readonly consumers: number;
  readonly duplicateWindow: number;
  /** Only where each stream must reserve its size. Both are for one copy. */
  readonly reservable?: { readonly inAll: number; readonly byOne: number };
}

export const NO_LIMITS: Limits = {
  streams: Infinity,
  consumers: Infinity,
  duplicateWindow: Infinity,
};

export const USUAL_PARTITIONS = 16;
/** The projector, a rebuild, a recovery and a reader that is being replaced can all be on FACTS. */
const FEWEST_CONSUMERS = 4;
/** A stream holds at least this many of the largest events. */
const FEWEST_EVENTS = 8;
/** Below this, fewer partitions are better than smaller streams. */
export const AMPLE_SHARE_BYTES = 64 * 2 ** 20;
/** The rest is left for other streams, such as those that a backup tool makes. */
const SHARE_OF_ACCOUNT = 0.9;
const LONGER_THAN_ANY_WINDOW_MS = ms('8d');

const limit = (value: number | undefined): number => (value && value > 0 ? value : Infinity);
const size = (count: number): string => bytes(count) ?? '';

/** Only a refusal tells of it. A stream that both rolls up and denies purges is never made. */
async function readWindowLimit(
  { streams }: JetStreamManager,
  namespace: Namespace,
): Promise<number> {
  const refusal = await streams
    .add({
      name: namespace.setAside.name,
      duplicate_window: nanos(LONGER_THAN_ANY_WINDOW_MS),
      deny_purge: true,
      allow_rollup_hdrs: true,
    })
    .catch((error: unknown) => {
      if (hasCode(error, JetStreamCode.invalidConfig)) return error;
      throw error;
    });
  const parts = /server limit of (\S+)/.exec(String(refusal))?.[1]?.match(/[\d.]+[a-z]+/g);
  return limit(parts?.reduce((sum, part) => sum + ms(part as StringValue), 0));
}

export async function readLimits(
  manager: JetStreamManager,
  settings: Settings,
  copies: number,
): Promise<Limits> {
  const { storageLimit } = settings;
  const namespace = new Namespace(settings.namespace);
  const account = await manager.getAccountInfo();
  const tier = (account.tiers as Record<string, typeof account> | undefined)?.[`R${copies}`];
  const { limits } = tier ?? account;
  const others = { streams: 0, bytes: 0 };
  if (limits.max_streams > 0 || limits.max_bytes_required) {
    for await (const { config, state } of manager.streams.list()) {
      if (namespace.owns(config.name) || (tier && config.num_replicas !== copies)) continue;
      others.streams++;
      // A tier's limit is for one copy.
      others.bytes += Math.max(config.max_bytes, state.bytes) * (tier ? 1 : config.num_replicas);
    }
  }
  const left = (limit(limits.max_storage) - others.bytes) / (tier ? 1 : copies);
  const inAll = storageLimit ? Math.min(storageLimit / copies, left) : left * SHARE_OF_ACCOUNT;
  return {
    streams: limit(limits.max_streams) - others.streams,
    consumers: limit(limits.max_consumers),
    duplicateWindow: await readWindowLimit(manager, namespace),
    ...(limits.max_bytes_required && {
      reservable: { inAll, byOne: limit(limits.storage_max_stream_bytes) },
    }),
  };
}

/** The size of one partition's stream, where the streams together may reserve this much. */
export const shareOf = (inAll: number, partitions: number): number =>
  Math.floor((inAll - FIXED_BYTES) / countShares(partitions));

export const leastShare = ({ maxEventBytes }: Settings): number =>
  Math.max(LEAST_BYTES, FEWEST_EVENTS * maxEventBytes);

/** The usual number, or as many as the account has room for. */
export function partitionsWithin({ streams, reservable }: Limits): number {
  const fits = (partitions: number): boolean =>
    countStreams(partitions) <= streams &&
    shareOf(reservable?.inAll ?? Infinity, partitions) >= AMPLE_SHARE_BYTES;
  let partitions = USUAL_PARTITIONS;
  while (partitions > 1 && !fits(partitions)) partitions--;
  return partitions;
}

/** Throws, with every limit that Hookjet cannot work under. `isNew` if no stream has been made yet. */
export function requireRoom(
  limits: Limits,
  settings: Settings,
  partitions: number,
  isNew: boolean,
): void {
  const { idempotencyWindow, storageLimit } = settings;
  const { streams, consumers, duplicateWindow, reservable } = limits;
  const orFewer = isNew && partitions > 1 ? ', or lower HOOKJET_PARTITIONS' : '';
  const faults: string[] = [];
  if (countStreams(partitions) > streams) {
    faults.push(
      `The account's max_streams leaves room for ${streams} streams, and Hookjet needs ${countStreams(partitions)}: 6, and 4 for each partition. Raise it${orFewer}`,
    );
  }
  if (consumers < FEWEST_CONSUMERS) {
    faults.push(
      `The account's max_consumers is ${consumers}. Hookjet needs ${FEWEST_CONSUMERS} on a stream. Raise it`,
    );
  }
  if (idempotencyWindow > duplicateWindow) {
    const allowed = `${duplicateWindow / 1000}s`;
    faults.push(
      `The server's jetstream.limits.duplicate_window is ${allowed}, so it cannot know a repeated id for ${idempotencyWindow / 1000}s. Raise it, or set HOOKJET_IDEMPOTENCY_WINDOW=${allowed} if producers repeat no later`,
    );
  }
  const least = leastShare(settings);
  if (reservable && reservable.byOne < least) {
    faults.push(
      `The account's disk_max_stream_bytes is ${size(reservable.byOne)}, and a stream needs ${size(least)}. Raise it, or lower HOOKJET_MAX_EVENT_BYTES`,
    );
  }
  if (reservable && shareOf(reservable.inAll, partitions) < least) {
    const needed = least * countShares(partitions) + FIXED_BYTES;
    faults.push(
      `With the account's max_bytes_required, each copy of the streams must reserve ${size(needed)}, and can have ${size(Math.max(0, reservable.inAll))}. Raise max_file_store${storageLimit ? ' and HOOKJET_STORAGE_LIMIT' : ''}${orFewer}, or lower HOOKJET_MAX_EVENT_BYTES`,
    );
  }
  if (faults.length > 0) throw new ServerUnfit(faults.join('. '));
}
