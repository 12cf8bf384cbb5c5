import { Dispatch, pauseAfter } from '@hookjet/broker';
import {
  jobId,
  Jobs,
  newDelivery,
  type OpenJob,
  packOf,
  type PlannedDelivery,
  Recoveries,
  type Recovery,
  type RecoveryCursor,
  type Room,
  type Target,
  whyLeft,
} from '@hookjet/delivery-log';
import { Directory } from '@hookjet/directory';
import { Database } from '@hookjet/storage';
import { Faults } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import { type Feed, Feeds, paceOf } from '../recovery/feeds';
import type { JobAction } from './job-action';

/** Each may hold a batch in memory, and a connection to Postgres. */
const WORKSPACES_A_STEP = 4;
const WHOLE_BATCH: Room = { events: 500, bytes: 4 * 1024 * 1024 };
const REST_MS = { forRoom: 50, afterFault: 1000 };

const REASONS = {
  left_disabled: 'The endpoint was turned off',
  left_blocked: 'The endpoint was blocked',
  deleted: 'The endpoint was deleted',
};

/** What came of one endpoint's turn. */
type Turn = { readonly recovery: Recovery } & (
  | {
      readonly kind: 'goes on' | 'finished';
      readonly sent?: PlannedDelivery[];
      readonly restMs?: number;
    }
  | { readonly kind: 'stopped'; readonly why: keyof typeof REASONS }
);

/**
 * Hands what endpoints missed to the engine, oldest first. A job's workspaces take turns, a batch at
 * a time, and so do the endpoints of each. A batch gets its ids in Postgres before it is sent, so a
 * crash in between repeats those deliveries and never makes others.
 */
@Injectable()
export class RecoveryAction implements JobAction<RecoveryCursor> {
  constructor(
    private readonly database: Database,
    private readonly jobs: Jobs,
    private readonly recoveries: Recoveries,
    private readonly feeds: Feeds,
    private readonly dispatch: Dispatch,
    private readonly directory: Directory,
    private readonly faults: Faults,
  ) {}

  async step(job: OpenJob<RecoveryCursor>): Promise<boolean> {
    if (job.state !== 'running') {
      await this.recoveries.cancelAll(job);
      await this.jobs.close(job);
      return true;
    }
    const due = await this.recoveries.due(job, WORKSPACES_A_STEP);
    if (due.length > 0) {
      const turns = await Promise.all(due.map((recovery) => this.tryTurn(job, recovery)));
      const [first] = turns;
      // A job for one endpoint ends with it. Its next step clears up.
      if (job.endpoint && first?.kind === 'stopped') await this.jobs.fail(job, REASONS[first.why]);
      await this.store(job, turns);
      return true;
    }
    if (await this.recoveries.hasUnfinished(job)) return false;
    if (job.endpoint && !job.endpointId) await this.jobs.fail(job, REASONS.deleted);
    await this.jobs.close(job);
    return true;
  }

  /** One endpoint's trouble, such as a workspace that has used up its storage, holds up no other. */
  private async tryTurn(job: OpenJob, recovery: Recovery): Promise<Turn> {
    try {
      return await this.takeTurn(job, recovery);
    } catch (error) {
      this.faults.report(error, "An endpoint's recovery is held up", { job: jobId(job) });
      return {
        recovery,
        kind: 'goes on',
        restMs: Math.max(REST_MS.afterFault, pauseAfter(error, 1)),
      };
    }
  }

  private async takeTurn(job: OpenJob, recovery: Recovery): Promise<Turn> {
    const revision = await this.database.revisionOf(recovery.workspace);
    const workspace = await this.directory.load(recovery.workspace, revision);
    const endpoint = workspace?.endpoints.get(recovery.endpoint);
    if (!workspace || !endpoint) return { recovery, kind: 'stopped', why: 'deleted' };
    const why = whyLeft(endpoint);
    if (why) return { recovery, kind: 'stopped', why };

    const target = { workspace, endpoint };
    return this.feeds.turn(target, (feed) => this.sendBatch(job, recovery, target, feed));
  }

  /**
   * It keeps only a little ahead of the endpoint, so that live events get through and a cancel has
   * something to stop. One that takes nothing has it all queued instead, or the job would never end.
   * With no rate limit the first batch goes whole, so that a small recovery takes one turn.
   */
  private async sendBatch(
    job: OpenJob,
    recovery: Recovery,
    target: Target,
    feed: Feed,
  ): Promise<Turn> {
    const isHeldUp = feed.isHeldUp(target);
    const beginsWhole = recovery.position === null && paceOf(target.endpoint) === Infinity;
    const isAllPlanned = recovery.position === job.selection.before;
    const room = isHeldUp || beginsWhole || isAllPlanned ? WHOLE_BATCH : await feed.room(target);
    if (!room) return { recovery, kind: 'goes on', restMs: REST_MS.forRoom };

    const { batch, isLast } = await this.nextBatch(job, recovery, room, feed);
    const deliveries = batch.map(({ source, stamp, body }) =>
      newDelivery(target, source, stamp, body),
    );
    if (deliveries.length > 0) {
      await this.dispatch.send(
        packOf(this.directory.sharedRevision, deliveries),
        recovery.workspace,
      );
      if (isHeldUp) feed.addUnpaced(target, deliveries);
      else feed.add(deliveries);
    }
    return { recovery, kind: isLast ? 'finished' : 'goes on', sent: batch };
  }

  /** What a crash or a lack of room has left unsent comes first. */
  private async nextBatch(
    job: OpenJob,
    recovery: Recovery,
    room: Room,
    feed: Feed,
  ): Promise<{ batch: PlannedDelivery[]; isLast: boolean }> {
    const { recoveries } = this;
    const left = recovery.position === null ? [] : await recoveries.unsent(recovery, room);
    if (left.length > 0) return { batch: left, isLast: false };
    const { planned, isLast } = await recoveries.plan(job, recovery, room, feed.events());
    const batch = planned > 0 ? await recoveries.unsent(recovery, room) : [];
    return { batch, isLast: isLast && batch.length === planned };
  }

  private store(job: OpenJob<RecoveryCursor>, turns: readonly Turn[]): Promise<void> {
    return this.database.transaction(async ({ em, client }) => {
      const workspace = turns.at(-1)?.recovery.workspace ?? 0;
      const cursor = { workspace, steps: job.cursor.steps + 1 };
      if (!(await this.jobs.move(job, cursor, {}, em))) return;
      let done = 0;
      const counts: Record<string, number> = {};
      for (const turn of turns) {
        if (turn.kind === 'stopped') {
          const left = await this.recoveries.end(client, turn.recovery, 'cancelled');
          if (turn.why !== 'deleted') counts[turn.why] = (counts[turn.why] ?? 0) + left;
          continue;
        }
        await this.recoveries.endTurn(client, turn.recovery, turn);
        done += turn.sent?.length ?? 0;
        if (turn.kind === 'finished') await this.recoveries.end(client, turn.recovery, 'queued');
      }
      await this.jobs.move({ ...job, cursor }, cursor, { done, counts }, em);
    });
  }
}
