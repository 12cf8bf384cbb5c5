import {
  Backfills,
  type Omissions,
  REPLAY_ONLY,
  type ReplayCount,
  type ReplayCursor,
  type ReplayTerms,
  ReplayWalk,
  type Target,
} from '@hookjet/delivery-log';
import type { Selection } from '@hookjet/policy';
import { type EventHead, firstStampAt, type Stamp, type WorkspaceUid } from '@hookjet/records';
import { Semaphores } from '@hookjet/shares';
import { AuditEntry, Database } from '@hookjet/storage';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../access';
import { Visibility } from '../history';
import { AnyObject, Choice, Flag, NestedList, Time, Whole } from '../http';
import {
  COUNTED_UNTIL,
  JobStarter,
  type JobView,
  SampledEvent,
  sampledEvent,
  SelectionInput,
  Selections,
  untilOf,
} from '../jobs';
import { mayReadPersonal, requireMayReplay } from '../management';
import { requireSendable } from './sendable';

/** How long a count goes on. A job finishes its own. */
const COUNT_MS = { dryRun: 5000, start: 1000 };
const SAMPLE = 10;
const NONE_OMITTED = { skipped: 0, unavailable: 0 };

export class ReplayInput extends SelectionInput {
  @Choice(REPLAY_ONLY, {
    optional: true,
    description:
      'By default `missing`: leave out what the endpoint has had, or is on its way to it',
  })
  only?: ReplayTerms['only'];
}

export class ReplayDryRunView {
  @Whole({ description: 'Events that would be sent' }) total!: number;
  @Flag({ description: 'The count was cut short, so the job may send more' })
  may_find_more!: boolean;
  @Time(COUNTED_UNTIL) until!: string;
  @AnyObject({ description: 'Selected events that would not be sent, by the reason' })
  counts!: Omissions;
  @NestedList(SampledEvent, { description: 'The first ten that would be sent' })
  sample!: SampledEvent[];
}

interface Counted extends ReplayCount {
  readonly isWhole: boolean;
  readonly omitted: Record<string, number>;
  readonly sample: EventHead[];
}

/** Starts a replay, or only counts what it would send. */
@Injectable()
export class ReplaysService {
  /** A count holds events in memory and runs their filter, so each workspace has one at a time. */
  private readonly counting = new Semaphores<WorkspaceUid>(1);

  constructor(
    private readonly visibility: Visibility,
    private readonly selections: Selections,
    private readonly starter: JobStarter,
    private readonly walk: ReplayWalk,
    private readonly backfills: Backfills,
    private readonly database: Database,
  ) {}

  async request(
    caller: Caller,
    id: string,
    input: ReplayInput,
  ): Promise<JobView | ReplayDryRunView> {
    const target = (await this.visibility.of(caller)).target(id);
    const { workspace, endpoint } = target;
    requireMayReplay(caller, endpoint);
    const { only = 'missing', ...fields } = input;
    const selection = await this.afterNamesakes(
      target,
      await this.selections.ofCaller(caller, fields),
    );
    requireSendable(endpoint);
    const withholdsPersonal = endpoint.scope === 'user' && !mayReadPersonal(caller, endpoint);
    const terms = { only, withholdsPersonal };

    // It comes before the job, whose own deliveries would take events out of the count.
    const patience = input.dry_run ? COUNT_MS.dryRun : COUNT_MS.start;
    const counted = await this.count(target, selection, terms, patience);
    const { total, after, isWhole } = counted;
    if (input.dry_run) {
      const sample = counted.sample.map((head) =>
        sampledEvent({ ...head, workspaceId: workspace.id }),
      );
      const until = untilOf(selection);
      return { total, may_find_more: !isWhole, until, counts: counted.omitted, sample };
    }
    const { enabledRevision } = endpoint;
    const counting = isWhole ? undefined : { after, total };
    return this.starter.start({
      kind: 'replay',
      owner: workspace.uid,
      endpoint: endpoint.uid,
      actor: caller,
      input: fields,
      selection,
      cursor: { ...terms, enabledRevision, counting } satisfies ReplayCursor,
      counts: { sent: 0, ...NONE_OMITTED },
      count: () => Promise.resolve(total),
    });
  }

  /** What was published for a deleted user is not for a later one with the same id. */
  private async afterNamesakes(
    { workspace, endpoint }: Target,
    selection: Selection,
  ): Promise<Selection> {
    if (endpoint.scope !== 'user' || endpoint.userId === null) return selection;
    const about = {
      workspaceUid: workspace.uid,
      targetId: endpoint.userId,
      action: 'user.deleted',
    };
    const deletion = await this.database
      .fork()
      .findOne(AuditEntry, about, { orderBy: { id: 'desc' } });
    const from = deletion && firstStampAt(deletion.createdAt.getTime() + 1);
    return from && from > (selection.from ?? '') ? { ...selection, from } : selection;
  }

  private async count(
    target: Target,
    selection: Selection,
    terms: ReplayTerms,
    patience: number,
  ): Promise<Counted> {
    const { uid } = target.workspace;
    const haveArrived = await this.selections.awaitArrivals(selection);
    const isCopied = await this.backfills.isDoneFor(uid);
    const deadline = Date.now() + patience;
    const omitted: Record<string, number> = { ...NONE_OMITTED };
    const sample: EventHead[] = [];
    let [total, after] = [0, undefined as Stamp | undefined];
    const next = async (): Promise<'more' | 'ended' | 'cut'> => {
      if (Date.now() > deadline) return 'cut';
      const stretch = await this.walk.count(target, { ...terms, selection, after });
      if (!stretch) return 'ended';
      if (stretch.omitted.unavailable && !isCopied) return 'cut';
      after = stretch.last;
      total += stretch.found.length;
      sample.push(...stretch.found.slice(0, SAMPLE - sample.length));
      for (const [why, events] of Object.entries(stretch.omitted)) {
        omitted[why] = (omitted[why] ?? 0) + events;
      }
      return 'more';
    };
    for (;;) {
      const status = await this.counting.during(uid, next);
      if (status !== 'more')
        return { total, after, isWhole: haveArrived && status === 'ended', omitted, sample };
    }
  }
}
