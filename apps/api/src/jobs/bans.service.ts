import { type BanCursor, ExpiredEvents, type Search, SelectedEvents } from '@hookjet/delivery-log';
import { timeOf, type WorkspaceUid } from '@hookjet/records';
import { eraseRefusals } from '@hookjet/storage';
import { Injectable } from '@nestjs/common';
import type { Actor } from '../access';
import { JobStarter } from './job-starter';
import { type DryRunView, type JobView, sampledEvent, untilOf } from './job-views';
import type { OperatorSelectionInput } from './selection-input';
import { Selections } from './selections';

/** Starts the jobs that ban their events, or only counts those. */
@Injectable()
export class BansService {
  constructor(
    private readonly selections: Selections,
    private readonly starter: JobStarter,
    private readonly selected: SelectedEvents,
    private readonly expired: ExpiredEvents,
  ) {}

  /** `owner` is `SHARED` on the operator's routes. */
  async request(
    kind: Search['kind'],
    actor: Actor,
    owner: WorkspaceUid,
    input: OperatorSelectionInput,
  ): Promise<JobView | DryRunView> {
    const search = { kind, owner, selection: await this.selections.of(owner, input) };
    if (input.dry_run) return this.dryRun(search);
    return this.starter.start({
      ...search,
      actor,
      input,
      cursor: { pass: 0 } satisfies BanCursor,
      isBanning: true,
      alongside: kind === 'erasure' ? (em) => eraseRefusals(em, search.selection) : undefined,
      count: async ({ id }) => (await this.count(search, timeOf(id))).total,
    });
  }

  private async dryRun(search: Search): Promise<DryRunView> {
    const counted = await this.count(search, Number.MAX_SAFE_INTEGER);
    const partition = search.kind === 'erasure' && (await this.expired.nextPartition(search));
    return { ...counted, may_find_more: counted.may_find_more || Boolean(partition) };
  }

  private async count(search: Search, asOf: number): Promise<DryRunView> {
    const haveArrived = await this.selections.awaitArrivals(search.selection);
    const { total, sample } = await this.selected.count(search, asOf);
    return {
      total,
      may_find_more: !haveArrived,
      until: untilOf(search.selection),
      sample: sample.map(sampledEvent),
    };
  }
}
