import type { Settings } from '@hookjet/settings';
import { DiscardPolicy, nanos, RetentionPolicy, StorageType, type StreamConfig } from 'nats';
import type { Limits } from './limits';
import { Namespace, type Stream } from './namespace';

export const countStreams = (partitions: number): number => 6 + 4 * partitions;

/** Where a stream must have a size, it begins with this one, which is plenty for the leases. */
export const LEAST_BYTES = 2 ** 20;

const HELD_SHARES_A_PARTITION = 2;

/** The size of each stream but the leases' and the layout's, where one partition's stream has `share` bytes. */
export function planSizes(
  namespace: Namespace,
  partitions: number,
  share: number,
): Map<string, number> {
  const ofPartitions = Array.from({ length: partitions }, (_, each) => [
    namespace.events(each),
    namespace.dispatch(each),
    namespace.queue(each),
    namespace.facts(each),
  ]);
  const ofOneShare = [
    namespace.claims,
    namespace.state,
    namespace.setAside,
    ...ofPartitions.flat(),
  ];
  return new Map([
    [namespace.held.name, share * partitions * HELD_SHARES_A_PARTITION],
    ...ofOneShare.map(({ name }) => [name, share] as const),
  ]);
}

/** What the streams that `planSizes` leaves out reserve. */
export const FIXED_BYTES = 2 * LEAST_BYTES;

/** How many shares `planSizes` gives out. */
export const countShares = (partitions: number): number =>
  3 + (4 + HELD_SHARES_A_PARTITION) * partitions;

/** Workspaces are placed by the number of partitions, so that can never change. */
export interface Layout {
  readonly version: number;
  readonly partitions: number;
  /** When the streams were made. The broker's own record of that can change at a restart or a restore. */
  readonly createdAt: number;
  /** Restored streams keep their `createdAt`, but know no id that was used before this. */
  readonly restoredAt?: number;
  /** Set while a migration is bringing the streams to `version`. No app uses them meanwhile. */
  readonly migrating?: boolean;
  /** Likewise while they are filled from a backup, which only `hookjet restore` can finish. */
  readonly restoring?: boolean;
}

/** Layout 1 had one stream of facts for all partitions. */
export const LAYOUT_VERSION = 2;

export const isCurrent = ({ version, migrating }: Layout): boolean =>
  version === LAYOUT_VERSION && !migrating;

/** Outlasts a change of leader or a stall, which is when our own writes are repeated. */
const REPEAT_WINDOW_MS = 30_000;

/** A claim is stored before its events, so it is kept this much longer than the idempotency window. */
export const CLAIM_MARGIN_MS = 60_000;

/** Each endpoint that waits has a consumer. Unless a stream names a number, 2.15 allows it 1,000. */
export const MAX_CONSUMERS = 1_000_000_000;

export type StreamPlan = Partial<StreamConfig> & { name: string };

/** Nothing leaves a stream of work until it has been dealt with: one that is full refuses more. */
export function planStreams(
  settings: Settings,
  layout: Layout,
  copies: number,
  limits: Limits,
): StreamPlan[] {
  const namespace = new Namespace(settings.namespace);
  const plan = (of: Stream, wildcard: boolean, rest: Partial<StreamConfig> = {}): StreamPlan => ({
    name: of.name,
    subjects: [wildcard ? `${of.subject}.>` : of.subject],
    storage: StorageType.File,
    retention: RetentionPolicy.Limits,
    discard: DiscardPolicy.New,
    num_replicas: copies,
    ...rest,
    ...(limits.reservable && { max_bytes: LEAST_BYTES, discard: DiscardPolicy.New }),
  });
  const atMost = (window: number): number => nanos(Math.min(window, limits.duplicateWindow));
  const repeats = { duplicate_window: atMost(REPEAT_WINDOW_MS) };
  const work = { ...repeats, retention: RetentionPolicy.Workqueue };
  const latestOnly = { max_msgs_per_subject: 1, discard: DiscardPolicy.Old };
  return [
    plan(namespace.layout, false, { ...repeats, description: JSON.stringify(layout) }),
    {
      ...plan(namespace.claims, false, repeats),
      max_age: nanos(settings.idempotencyWindow + CLAIM_MARGIN_MS),
      // Claims are history, which must give way where the stream has a size.
      discard: DiscardPolicy.Old,
    },
    plan(namespace.held, true),
    plan(namespace.state, true, latestOnly),
    plan(namespace.setAside, false),
    plan(namespace.leases, true, {
      ...latestOnly,
      max_age: nanos(settings.leaseTtl),
      duplicate_window: atMost(settings.leaseTtl),
    }),
    ...Array.from({ length: layout.partitions }, (_, partition) => [
      plan(namespace.events(partition), false, {
        duplicate_window: nanos(settings.idempotencyWindow),
      }),
      plan(namespace.dispatch(partition), false, {
        ...work,
        subjects: [
          namespace.dispatch(partition).subject,
          `${namespace.dispatch(partition).subject}.>`,
        ],
      }),
      plan(namespace.facts(partition), false, repeats),
      plan(namespace.queue(partition), true, {
        ...work,
        max_consumers: Math.min(MAX_CONSUMERS, limits.consumers),
      }),
    ]).flat(),
  ];
}
