import type { Settings } from '@hookjet/settings';
import { DiscardPolicy, nanos, RetentionPolicy, StorageType, type StreamConfig } from 'nats';
import type { Limits } from './limits';
import type { QueueAddress } from './partition-streams';

export interface Stream {
  readonly name: string;
  /** Its one subject, or the prefix of its subjects. */
  readonly subject: string;
}

const stream = (kind: string, partition?: number): Stream => ({
  name: `HOOKJET_${kind.toUpperCase()}${partition === undefined ? '' : `_${partition}`}`,
  subject: `hookjet.${kind}${partition === undefined ? '' : `.${partition}`}`,
});

export const EVERY_SUBJECT = 'hookjet.>';
/** Where producers send events. */
export const PUBLISH_SUBJECT = 'hookjet.publish';
/** Where Hookjet's own answers and pulled messages arrive. Producers may read all of `_INBOX`. */
export const INBOX_PREFIX = 'hookjet.inbox';

export const eventsStream = (partition: number): Stream => stream('events', partition);
export const dispatchStream = (partition: number): Stream => stream('dispatch', partition);
export const queueStream = (partition: number): Stream => stream('queue', partition);
export const factsStream = (partition: number): Stream => stream('facts', partition);
/** Empty: its description is the `Layout`. It has the name under which every release looks for that. */
export const LAYOUT = stream('facts');
export const HELD = stream('held');
export const STATE = stream('state');
export const SET_ASIDE = stream('set_aside');
export const LEASES: Stream = { name: 'KV_hookjet_leases', subject: '$KV.hookjet_leases' };

/** An endpoint's own subject in QUEUE. */
export function queueOf({ workspace, endpoint }: QueueAddress, partitions: number): Stream {
  const { name, subject } = queueStream(workspace % partitions);
  return { name, subject: `${subject}.${workspace}.${endpoint}` };
}

/** For a broadcast, which no stream keeps. */
export const signalSubject = (topic: string): string => `hookjet.signal.${topic}`;

/** Undefined for a stream that all partitions share. */
export function partitionOfStream(name: string): number | undefined {
  const digits = /_(\d+)$/.exec(name)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

export const isOurs = (name: string): boolean =>
  name.startsWith('HOOKJET_') || name === LEASES.name;

export const countStreams = (partitions: number): number => 5 + 4 * partitions;

/** Where a stream must have a size, it begins with this one, which is plenty for the leases. */
export const LEAST_BYTES = 2 ** 20;

/** The size of each stream but the leases' and the layout's, where one partition's stream has `share` bytes. */
export function planSizes(partitions: number, share: number): Map<string, number> {
  const ofPartitions = Array.from({ length: partitions }, (_, partition) =>
    [eventsStream, dispatchStream, queueStream, factsStream].map((of) => of(partition)),
  );
  return new Map([
    [HELD.name, share * partitions * 2],
    ...[STATE, SET_ASIDE, ...ofPartitions.flat()].map(({ name }) => [name, share] as const),
  ]);
}

/** What the streams that `planSizes` leaves out reserve. */
export const FIXED_BYTES = 2 * LEAST_BYTES;

export const countShares = (partitions: number): number =>
  [...planSizes(partitions, 1).values()].reduce((sum, shares) => sum + shares);

/** Workspaces are placed by the number of partitions, so that can never change. */
export interface Layout {
  readonly version: number;
  readonly partitions: number;
  /** When the streams were made. The broker's own record of that can change at a restart or a restore. */
  readonly createdAt: number;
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
    plan(LAYOUT, false, { ...repeats, description: JSON.stringify(layout) }),
    plan(HELD, true),
    plan(STATE, true, latestOnly),
    plan(SET_ASIDE, false),
    plan(LEASES, true, {
      ...latestOnly,
      max_age: nanos(settings.leaseTtl),
      duplicate_window: atMost(settings.leaseTtl),
    }),
    ...Array.from({ length: layout.partitions }, (_, partition) => [
      plan(eventsStream(partition), false, { duplicate_window: nanos(settings.idempotencyWindow) }),
      plan(dispatchStream(partition), false, {
        ...work,
        subjects: [dispatchStream(partition).subject, `${dispatchStream(partition).subject}.>`],
      }),
      plan(factsStream(partition), false, repeats),
      plan(queueStream(partition), true, {
        ...work,
        max_consumers: Math.min(MAX_CONSUMERS, limits.consumers),
      }),
    ]).flat(),
  ];
}
