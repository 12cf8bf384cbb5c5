import { setTimeout as sleep } from 'node:timers/promises';
import { WakeUps } from '@hookjet/broker';
import {
  Arrivals,
  ExpiredEvents,
  type Job,
  jobId,
  Jobs,
  type NewJob,
  SelectedEvents,
} from '@hookjet/delivery-log';
import { Changes } from '@hookjet/directory';
import type { Selection } from '@hookjet/policy';
import { newStamp, SHARED, timeOf, type WorkspaceUid } from '@hookjet/records';
import { audit, Database, eraseRefusals, Workspace } from '@hookjet/storage';
import { Faults, Log } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import type { Actor } from '../access';
import { Problem } from '../http';
import { type DryRunView, jobView, type JobView, sampledEvent } from './job-views';
import {
  fieldsOf,
  type OperatorSelectionInput,
  requireSound,
  selectionOf,
} from './selection-input';

/** Of one owner. Every process that serves it keeps their selections in memory. */
const MOST_RUNNING = 50;
/** How long a count waits for the events that were accepted a moment ago. */
const PATIENCE_MS = 2000;
const POLL_MS = 40;

const tooMany = (): Problem =>
  new Problem(429, 'TOO_MANY_JOBS', `${MOST_RUNNING} jobs are running; wait for one to end`, {
    headers: { 'retry-after': '2' },
    facts: { limit: MOST_RUNNING },
  });

/** Starts a job, or only counts its events. `owner` is `SHARED` on the operator's routes. */
@Injectable()
export class JobStarter {
  constructor(
    private readonly database: Database,
    private readonly changes: Changes,
    private readonly jobs: Jobs,
    private readonly selected: SelectedEvents,
    private readonly expired: ExpiredEvents,
    private readonly arrivals: Arrivals,
    private readonly wakeUps: WakeUps,
    private readonly faults: Faults,
    private readonly log: Log,
  ) {}

  async dryRun(owner: WorkspaceUid, input: OperatorSelectionInput): Promise<DryRunView> {
    const selection = await this.selectionOf(owner, input);
    const counted = await this.count(owner, selection, Number.MAX_SAFE_INTEGER);
    const partition = await this.expired.nextPartition({ owner, selection });
    return { ...counted, may_find_more: partition !== undefined };
  }

  /** The ban comes first, since counting can be slow. */
  async start(
    kind: Job['kind'],
    actor: Actor,
    owner: WorkspaceUid,
    input: OperatorSelectionInput,
  ): Promise<JobView> {
    const selection = await this.selectionOf(owner, input);
    const wanted: NewJob = { id: newStamp(), owner, kind, selection, isBanning: true };
    const job = await this.changes.commit(owner, async (em) => {
      if ((await this.jobs.countBanning(em, owner)) >= MOST_RUNNING) throw tooMany();
      for (const uid of selection.workspaces ?? []) {
        audit(em, uid, actor, `${kind}.requested`, jobId(wanted), { fields: fieldsOf(input) });
      }
      if (kind === 'erasure') await eraseRefusals(em, selection);
      return this.jobs.add(em, wanted);
    });
    this.wakeUps.send('jobs');
    this.log.info({ job: jobId(job), kind, workspace: job.workspaceId }, 'A job has begun');
    return jobView({ ...job, total: await this.findTotal(job, selection) });
  }

  /** The job is running by now, so a failure here must not become the answer. */
  private async findTotal(job: Job, selection: Selection): Promise<number> {
    try {
      const { total } = await this.count(job.owner, selection, timeOf(job.id));
      await this.jobs.setTotal(job, total);
      return total;
    } catch (error) {
      this.faults.report(error, "A job's events were not counted", { job: jobId(job) });
      return 0;
    }
  }

  private async count(
    owner: WorkspaceUid,
    selection: Selection,
    asOf: number,
  ): Promise<Pick<DryRunView, 'total' | 'sample'>> {
    const haveArrived = this.arrivals.watch(selection.workspaces);
    const deadline = Date.now() + PATIENCE_MS;
    while (!(await haveArrived()) && Date.now() < deadline) await sleep(POLL_MS);
    const { total, sample } = await this.selected.count({ owner, selection }, asOf);
    return { total, sample: sample.map(sampledEvent) };
  }

  private async selectionOf(
    owner: WorkspaceUid,
    input: OperatorSelectionInput,
  ): Promise<Selection> {
    requireSound(input);
    const named = input.workspaces && (await this.uidsOf(input.workspaces));
    return selectionOf(input, owner === SHARED ? named : [owner]);
  }

  private async uidsOf(ids: string[]): Promise<WorkspaceUid[]> {
    const found = await this.database.fork().find(Workspace, { id: ids });
    const known = new Set(found.map(({ id }) => id));
    const faults = ids.flatMap((id, index) =>
      known.has(id) ? [] : { location: `workspaces[${index}]`, message: 'does not exist' },
    );
    if (faults.length > 0) throw Problem.invalid(faults, 'WORKSPACE_NOT_FOUND');
    return found.map(({ uid }) => uid);
  }
}
