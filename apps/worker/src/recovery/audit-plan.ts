import type { WaitingEndpoint } from '@hookjet/delivery-log';
import type { EndpointUid } from '@hookjet/records';
import { READ_MS } from './pace';

/** What one endpoint has waiting. */
export interface Backlog extends WaitingEndpoint {
  readonly partition: number;
  /** Unfinished in the log. */
  readonly deliveries: number;
  /** Unfinished in its queue. */
  readonly queued: number;
  /** In its queue, and on its workspace's own subject. */
  readonly messages: number;
  readonly packs: number;
}

/** A partition, for its small backlogs. The large ones take turns, and so keep no small one waiting. */
export type Line = number | 'large';

const LARGE_READS = 5000;
const READS_PER_PACK = 100;
/** An audit takes backlogs together up to this many deliveries, so that they share its waits. */
const AUDIT_DELIVERIES = { small: 10_000, large: 200_000 };
const ROUTINE_MS = 30_000;
/** Of the pace, for each of the two sizes. */
const ROUTINE_SHARE = 0.1;
/** A queue can stay short for good reason, so it rests this many times as long as its audit took. */
const REST_WHEN_SHORT = 2;

const readsOf = ({ deliveries, messages, packs }: Backlog): number =>
  1 + Math.max(deliveries, messages) + packs * READS_PER_PACK;
const isLarge = (backlog: Backlog): boolean => readsOf(backlog) > LARGE_READS;
const isShort = ({ queued, deliveries }: Backlog): boolean => queued < deliveries;

function routineOf(backlogs: readonly Backlog[]): number {
  const reads = backlogs.reduce((sum, backlog) => sum + readsOf(backlog), 0);
  return Math.max(ROUTINE_MS, (reads * READ_MS) / ROUTINE_SHARE);
}

/**
 * Decides which backlogs to audit. A queue that is shorter than the log says comes first. A new or a
 * stale message can make up the number for a dropped one, so every other gets its turn too.
 */
export class AuditPlan {
  private last = new Map<EndpointUid, { endedAt: number; tookMs: number }>();
  /** When each backlog was first seen. Unset while nothing is known of what went before. */
  private seenAt?: Map<EndpointUid, number>;

  /** For each line, the backlogs of its next audit. They are all in one partition. */
  next(backlogs: readonly Backlog[], now: number): Map<Line, Backlog[]> {
    const waiting = new Set(backlogs.map(({ endpoint }) => endpoint));
    this.last = new Map([...this.last].filter(([endpoint]) => waiting.has(endpoint)));
    const { seenAt } = this;
    const firstSeen = (uid: EndpointUid): number => (seenAt ? (seenAt.get(uid) ?? now) : -Infinity);
    this.seenAt = new Map([...waiting].map((endpoint) => [endpoint, firstSeen(endpoint)]));
    const audits = new Map<Line, Backlog[]>();
    const room = new Map<Line, number>();
    for (const size of ['small', 'large'] as const) {
      const ofSize = backlogs.filter((backlog) => isLarge(backlog) === (size === 'large'));
      for (const backlog of this.due(ofSize, now)) {
        const line = size === 'large' ? size : backlog.partition;
        const audit = audits.get(line) ?? [];
        const left = (room.get(line) ?? AUDIT_DELIVERIES[size]) - backlog.deliveries;
        if (audit[0] && (left < 0 || audit[0].partition !== backlog.partition)) continue;
        audit.push(backlog);
        audits.set(line, audit);
        room.set(line, left);
      }
    }
    return audits;
  }

  done(backlogs: readonly Backlog[], startedAt: number, endedAt: number): void {
    const audit = { endedAt, tookMs: endedAt - startedAt };
    for (const { endpoint } of backlogs) this.last.set(endpoint, audit);
  }

  /** Makes every backlog due. */
  forget(): void {
    this.last.clear();
    this.seenAt = undefined;
  }

  /** The longest overdue first. A new one waits its turn unless it is short, since most are soon gone. */
  private due(backlogs: readonly Backlog[], now: number): Backlog[] {
    const routine = routineOf(backlogs);
    const dueAt = (backlog: Backlog): number => {
      const last = this.last.get(backlog.endpoint);
      if (!last && isShort(backlog)) return -2;
      if (!last) return Math.max(-1, (this.seenAt?.get(backlog.endpoint) ?? now) + routine);
      const rest = isShort(backlog) ? last.tookMs * REST_WHEN_SHORT : Infinity;
      return last.endedAt + Math.min(rest, routine);
    };
    return backlogs.filter((each) => dueAt(each) <= now).sort((a, b) => dueAt(a) - dueAt(b));
  }
}
