import type { Dispatch } from '@hookjet/broker';
import type { Clock } from '@hookjet/clock';
import {
  type Arrivals,
  type Backfills,
  type Jobs,
  newDelivery,
  type OpenJob,
  packOf,
  type PlannedReplay,
  type ReplayCount,
  type ReplayCursor,
  type ReplayLog,
  type ReplayWalk,
  type Rerouted,
  type Target,
} from '@hookjet/delivery-log';
import type { WorkspaceSnapshot } from '@hookjet/directory';
import type { Stamp, WorkspaceUid } from '@hookjet/records';
import type { Feed, Feeds } from '../recovery/feeds';
import type { JobAction, Wait } from './job-action';

type ReplayJob = OpenJob<ReplayCursor>;

/** A batch that is sent again was made to fit. */
const AS_PLANNED_BYTES = 8 * 1024 * 1024;

interface Dependencies {
  readonly clock: Clock;
  readonly newStamp: () => Stamp;
  readonly settings: {
    readonly sharedRevision: number;
    /** As it stands in Postgres. */
    latest(workspace: WorkspaceUid): Promise<WorkspaceSnapshot | null | undefined>;
  };
  readonly jobs: Pick<Jobs, 'open' | 'move' | 'setTotal' | 'fail' | 'close'>;
  readonly log: Pick<ReplayLog, 'packed' | 'hasRecoveryPlans'>;
  readonly arrivals: Pick<Arrivals, 'watch'>;
  readonly backfills: Pick<Backfills, 'isDoneFor'>;
  readonly dispatch: Pick<Dispatch, 'send'>;
  readonly walk: ReplayWalk;
  readonly feeds: Feeds;
}

/** The job's endpoint, or why nothing more can be sent to it. */
function targetOf(job: ReplayJob, workspace?: WorkspaceSnapshot | null): Target | string {
  const endpoint = job.endpoint === null ? undefined : workspace?.endpoints.get(job.endpoint);
  if (!workspace || !endpoint) return 'The endpoint was deleted';
  if (endpoint.blockedBy) return `The endpoint is blocked (${endpoint.blockedBy})`;
  // Turning it off cancelled what waited, even if it is on again.
  const isOn = endpoint.active && endpoint.enabledRevision === job.cursor.enabledRevision;
  return isOn ? { workspace, endpoint } : 'The endpoint was turned off';
}

/** Routes stored events afresh to one endpoint, as fast as it takes them. */
export class Replay implements JobAction<ReplayCursor> {
  /** The waits of the jobs that have seen the log whole in this process. */
  private readonly caughtUp = new WeakSet<Wait>();

  constructor(private readonly uses: Dependencies) {}

  async step(job: ReplayJob, wait: Wait): Promise<boolean> {
    const { jobs, settings, feeds } = this.uses;
    const { counting, planned, isAtEnd } = job.cursor;
    if (job.state !== 'running') return this.close(job, wait);
    const target = targetOf(job, await settings.latest(job.owner));
    if (typeof target === 'string') {
      await jobs.fail(job, target);
      return true;
    }
    if (!(await this.isLogWhole(job, wait))) return false;
    if (counting) return this.count(job, target, counting);
    return feeds.turn(target, (feed) => {
      if (planned) return this.sendAgain(job, target, feed, planned);
      return isAtEnd ? this.complete(job, feed) : this.sendNext(job, target, feed);
    });
  }

  /** It then has the selected events, and all that was sent before a fault. */
  private async isLogWhole({ owner, cursor }: ReplayJob, wait: Wait): Promise<boolean> {
    if (this.caughtUp.has(wait) && !cursor.planned) return true;
    if (!(await (wait.haveArrived ??= this.uses.arrivals.watch([owner]))())) return false;
    wait.haveArrived = undefined;
    this.caughtUp.add(wait);
    return true;
  }

  private async count(job: ReplayJob, target: Target, so: ReplayCount): Promise<boolean> {
    const { jobs, walk, backfills } = this.uses;
    const { cursor, selection } = job;
    const isCopied = await backfills.isDoneFor(job.owner);
    const stretch = await walk.count(target, { ...cursor, selection, after: so.after });
    if (stretch?.omitted.unavailable && !isCopied) return false;
    const counting = stretch && { after: stretch.last, total: so.total + stretch.found.length };
    await jobs.setTotal(job, (counting ?? so).total);
    return jobs.move(job, { ...cursor, counting });
  }

  private async sendNext(job: ReplayJob, target: Target, feed: Feed): Promise<boolean> {
    const { jobs, log, walk, backfills, newStamp } = this.uses;
    const { cursor, selection } = job;
    const room = await feed.room(target);
    if (!room || (await this.isOtherBatchInDoubt(job))) return false;
    if (await log.hasRecoveryPlans(target)) return false;
    const isCopied = await backfills.isDoneFor(job.owner);
    const stretch = await walk.route(
      target,
      { ...cursor, selection, onItsWay: feed.events() },
      room,
    );
    if (!stretch) return jobs.move(job, { ...cursor, isAtEnd: true });
    const { last: after, found, omitted } = stretch;
    // The log may be about to get an event of the first release.
    if (omitted.unavailable && !isCopied) return false;
    if (found.length === 0) return jobs.move(job, { ...cursor, after }, { counts: omitted });

    const planned = found.map(({ source }): PlannedReplay => [source.acceptance, newStamp()]);
    const stored = { ...cursor, after, planned };
    if (!(await jobs.move(job, stored, { counts: omitted }))) return false;
    await this.send(target, feed, found, planned);
    return this.settle({ ...job, cursor: stored }, planned.length, found.length);
  }

  /** After a fault. Those that the log does not show as sent go under the ids that they had. */
  private async sendAgain(
    job: ReplayJob,
    target: Target,
    feed: Feed,
    planned: readonly PlannedReplay[],
  ): Promise<boolean> {
    const { cursor, selection } = job;
    if (await this.uses.log.hasRecoveryPlans(target)) return false;
    const packed = await this.packed(job, planned);
    const among = planned.filter(([, stamp]) => !packed.has(stamp));
    const onItsWay = feed.events(new Set(among.map(([, stamp]) => stamp)));
    const again = { ...cursor, selection, among, after: undefined, onItsWay };
    const room = { events: among.length, bytes: AS_PLANNED_BYTES };
    const stretch = among.length > 0 ? await this.uses.walk.route(target, again, room) : undefined;
    const found = stretch?.found ?? [];
    await this.send(target, feed, found, among);
    const left = among.filter(([event]) => stretch && event > stretch.last);
    return this.settle(job, planned.length - left.length, packed.size + found.length, left);
  }

  private async send(
    target: Target,
    feed: Feed,
    found: readonly Rerouted[],
    planned: readonly PlannedReplay[],
  ): Promise<void> {
    const { dispatch, settings, clock } = this.uses;
    const stamps = new Map(planned);
    const deliveries = found.flatMap(({ source, body }) => {
      const stamp = stamps.get(source.acceptance);
      return stamp ? newDelivery(target, source, stamp, body, clock.now()) : [];
    });
    if (deliveries.length === 0) return;
    await dispatch.send(packOf(settings.sharedRevision, deliveries), target.workspace.uid);
    feed.add(deliveries);
  }

  /** Takes so many events out of the cursor's batch. Any that were not sent have been skipped. */
  private settle(
    job: ReplayJob,
    events: number,
    sent: number,
    left: readonly PlannedReplay[] = [],
  ): Promise<boolean> {
    const { cursor } = job;
    const planned = left.length > 0 ? left : undefined;
    const next = { ...cursor, planned, lastSent: cursor.planned?.at(-1)?.[1] };
    return this.uses.jobs.move(job, next, { done: sent, counts: { sent, skipped: events - sent } });
  }

  /** A fault has left another replay with a batch that the endpoint may or may not have. */
  private async isOtherBatchInDoubt({ owner, endpoint }: ReplayJob): Promise<boolean> {
    const open = await this.uses.jobs.open(owner);
    return open.some(
      (job) => job.kind === 'replay' && job.endpoint === endpoint && 'planned' in job.cursor,
    );
  }

  private async complete(job: ReplayJob, feed: Feed): Promise<boolean> {
    const { lastSent } = job.cursor;
    if (lastSent && !feed.hasTried(lastSent)) return false;
    await this.uses.jobs.close(job);
    return true;
  }

  /** Of a job that was cancelled or has failed. A batch in doubt is only counted. */
  private async close(job: ReplayJob, wait: Wait): Promise<boolean> {
    const { planned } = job.cursor;
    if (!planned) {
      await this.uses.jobs.close(job);
      return true;
    }
    if (!(await this.isLogWhole(job, wait))) return false;
    const { size } = await this.packed(job, planned);
    return this.settle(job, size, size);
  }

  private packed({ owner }: ReplayJob, planned: readonly PlannedReplay[]): Promise<Set<Stamp>> {
    return this.uses.log.packed(
      owner,
      planned.map(([, stamp]) => stamp),
    );
  }
}
