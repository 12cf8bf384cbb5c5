import {
  CatchUp,
  FIRST_RECOVERY_CURSOR,
  type MissedAt,
  MissedDeliveries,
  type NewRecovery,
  Recoveries,
  type Recovery,
  type Target,
  whyLeft,
} from '@hookjet/delivery-log';
import { Directory } from '@hookjet/directory';
import type { Selection } from '@hookjet/policy';
import {
  type EndpointUid,
  newStamp,
  SHARED,
  type Stamp,
  timeOf,
  type WorkspaceUid,
} from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import type { Actor, Caller } from '../access';
import {
  type DryRunView,
  JobStarter,
  type JobView,
  type OperatorSelectionInput,
  sampledEvent,
  type SelectionInput,
  Selections,
  untilOf,
} from '../jobs';
import type { RecoveryDryRunView } from './recovery-fields';
import { requireSendable } from './sendable';

const totalOf = (found: readonly MissedAt[]): number =>
  found.reduce((sum, { total }) => sum + total, 0);

/** With no `since` in the request, it begins at the oldest event that was missed. */
function recoveryOf(
  id: Stamp,
  { workspace, endpoint }: Target,
  { since }: SelectionInput,
  { before }: Selection,
  missed: MissedAt | undefined,
): NewRecovery {
  const cutoff = Date.now() - endpoint.profile.logRetention;
  return {
    id,
    workspace: workspace.uid,
    endpoint: endpoint.uid,
    since: since?.getTime() ?? timeOf(missed?.oldest ?? before),
    until: timeOf(before),
    retentionCutoff: since && since.getTime() < cutoff ? cutoff : null,
    total: missed?.total ?? 0,
  };
}

/** Counts what was missed, and starts a job with a recovery for each endpoint that it is to go to. */
@Injectable()
export class RecoveryStarter {
  constructor(
    private readonly selections: Selections,
    private readonly catchUp: CatchUp,
    private readonly missed: MissedDeliveries,
    private readonly directory: Directory,
    private readonly starter: JobStarter,
    private readonly recoveries: Recoveries,
  ) {}

  async atEndpoint(
    caller: Caller,
    target: Target,
    input: SelectionInput,
  ): Promise<Recovery | DryRunView> {
    const [owner, endpoint] = [target.workspace.uid, target.endpoint.uid];
    const selection = await this.selections.ofCaller(caller, input);
    requireSendable(target.endpoint);
    const found = await this.count(owner, selection, endpoint);
    if (input.dry_run) return this.dryRun(owner, selection, found);

    let recovery: Recovery | undefined;
    await this.starter.start({
      ...{ kind: 'recovery', actor: caller, owner, endpoint, input, selection },
      cursor: FIRST_RECOVERY_CURSOR,
      alongside: (em, job) => {
        const wanted = recoveryOf(job.id, target, input, selection, found[0]);
        recovery = { ...wanted, job: job.id, position: null, phase: 'queuing' };
        return this.recoveries.add(em, job, [wanted]);
      },
      count: () => Promise.resolve(totalOf(found)),
    });
    return recovery as Recovery;
  }

  async everywhere(
    actor: Actor,
    input: OperatorSelectionInput,
  ): Promise<JobView | RecoveryDryRunView> {
    const selection = await this.selections.of(SHARED, input);
    const found = await this.count(SHARED, selection);
    const workspaces = await Promise.all(
      found.map(({ workspace, revision }) => this.directory.load(workspace, revision)),
    );
    const counts = { left_disabled: 0, left_blocked: 0 };
    const taken: MissedAt[] = [];
    const recoveries: NewRecovery[] = [];
    for (const [index, missed] of found.entries()) {
      const workspace = workspaces[index];
      const endpoint = workspace?.endpoints.get(missed.endpoint);
      if (!workspace || !endpoint) continue;
      const left = whyLeft(endpoint);
      if (left) counts[left] += missed.total;
      else {
        taken.push(missed);
        recoveries.push(recoveryOf(newStamp(), { workspace, endpoint }, input, selection, missed));
      }
    }
    if (input.dry_run) return { ...(await this.dryRun(SHARED, selection, taken)), counts };

    return this.starter.start({
      ...{ kind: 'recovery', actor, owner: SHARED, input, selection, counts },
      cursor: FIRST_RECOVERY_CURSOR,
      alongside: (em, job) => this.recoveries.add(em, job, recoveries),
      count: () => Promise.resolve(totalOf(taken)),
    });
  }

  /** A log that lags would show an event as missed that is on its way again. */
  private async count(
    owner: WorkspaceUid,
    selection: Selection,
    endpoint?: EndpointUid,
  ): Promise<MissedAt[]> {
    await Promise.all([
      this.selections.awaitArrivals(selection),
      this.catchUp.beforeDecidingAcross(selection.workspaces),
    ]);
    return this.missed.count(owner, selection, endpoint);
  }

  private async dryRun(
    owner: WorkspaceUid,
    selection: Selection,
    found: readonly MissedAt[],
  ): Promise<DryRunView> {
    const sample = await this.missed.sample(owner, selection, found);
    return {
      total: totalOf(found),
      may_find_more: false,
      until: untilOf(selection),
      sample: sample.map(sampledEvent),
    };
  }
}
