import { type HistoryAddress, HistorySearch } from '@hookjet/broker';
import {
  ExpiredEvents,
  type HistoryPlace,
  type BanCursor,
  type OpenJob,
} from '@hookjet/delivery-log';
import { timeOf } from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import { HistoryMatcher } from './history-matcher';
import { BATCH } from './ban-action';

/** An event is stamped by one clock and stored by another, and on a busy disk much later. */
const MARGIN_MS = 300_000;
const STEP_MS = 100;

/** Finds a job's events that have left the log: partition by partition, in EVENTS and then in FACTS. */
@Injectable()
export class HistoryWalk {
  private freeAt = 0;

  constructor(
    private readonly expired: ExpiredEvents,
    private readonly history: HistorySearch,
  ) {}

  /** One step. It gives no place when nothing is left to read. */
  async next(job: OpenJob<BanCursor>): Promise<Pick<BanCursor, 'place' | 'found'>> {
    const { place } = job.cursor;
    if (place && !place.isAtEnd) return this.read(job, place);
    if (place?.stream === 'events') {
      return { place: await this.enter(job, { ...place, stream: 'facts' }, place.until) };
    }
    const next = await this.expired.nextPartition(job, place?.partition);
    return {
      place:
        next && (await this.enter(job, { ...next, stream: 'events' }, next.before + MARGIN_MS)),
    };
  }

  /** When a job may take its next step. All jobs share one rest, as long as their steps were. */
  restAfter(stepMs: number): number {
    return (this.freeAt = Math.max(this.freeAt, Date.now()) + Math.min(stepMs, 10 * STEP_MS));
  }

  private async enter(
    { selection: { from } }: OpenJob<BanCursor>,
    { partition, stream }: HistoryAddress,
    until: number,
  ): Promise<HistoryPlace> {
    const address = { partition, stream };
    const after = from ? await this.history.lastBefore(address, timeOf(from) - MARGIN_MS) : 0;
    return { ...address, after, until, carriers: [] };
  }

  private async read(
    job: OpenJob<BanCursor>,
    from: HistoryPlace,
  ): Promise<Pick<BanCursor, 'place' | 'found'>> {
    const matcher = new HistoryMatcher(job.selection, from.carriers);
    const now = Date.now();
    let { after, until } = from;
    let isAtEnd = true;
    for await (const { sequence, record } of this.history.read(from, after, () => until)) {
      matcher.take(record);
      after = sequence;
      until = Math.max(until, Math.min(matcher.heldUntil, now) + MARGIN_MS);
      if (matcher.found.size >= BATCH || Date.now() - now >= STEP_MS) {
        isAtEnd = false;
        break;
      }
    }
    const events = [...matcher.found].map(([stamp, workspace]) => ({ workspace, stamp }));
    return {
      place: { ...from, after, until, carriers: matcher.carriers, isAtEnd },
      found: await this.expired.unerased(job, events),
    };
  }
}
