import { Broker, FactLog } from '@hookjet/broker';
import {
  CatchUp,
  type HasteningCursor,
  Hastenings,
  type Job,
  MOST_SELECTIONS,
  type RetrySearch,
  WaitingRetries,
} from '@hookjet/delivery-log';
import type { WorkspaceUid } from '@hookjet/records';
import type { EntityManager } from '@mikro-orm/postgresql';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../access';
import { Visibility } from '../history';
import { Problem } from '../http';
import {
  type DryRunView,
  fieldsOf,
  JobStarter,
  type JobView,
  sampledEvent,
  type SelectionInput,
  Selections,
  untilOf,
} from '../jobs';
import { requireMayResend } from '../management';
import { requireSendable } from './sendable';

function tooManySelections(): Problem {
  const detail =
    'Too many earlier selections still have retries waiting; let those go, or give no selection';
  return new Problem(429, 'TOO_MANY_JOBS', detail, {
    headers: { 'retry-after': '60' },
    facts: { limit: MOST_SELECTIONS.ofEndpoint },
  });
}

@Injectable()
export class RetryWaitingService {
  constructor(
    private readonly visibility: Visibility,
    private readonly selections: Selections,
    private readonly starter: JobStarter,
    private readonly retries: WaitingRetries,
    private readonly hastenings: Hastenings,
    private readonly broker: Broker,
    private readonly facts: FactLog,
    private readonly catchUp: CatchUp,
  ) {}

  async request(caller: Caller, id: string, input: SelectionInput): Promise<JobView | DryRunView> {
    const { workspace, endpoint } = (await this.visibility.of(caller)).target(id);
    requireMayResend(caller, endpoint);
    const selection = await this.selections.ofCaller(caller, input, { mayBeEmpty: true });
    requireSendable(endpoint);
    const search = {
      workspace: workspace.uid,
      endpoint: endpoint.uid,
      selection: fieldsOf(input).length > 0 ? selection : undefined,
    };

    // They are counted first, since they begin to go as soon as the job exists.
    await this.awaitLog(workspace.uid);
    const { total, sample } = await this.retries.count(search);
    if (input.dry_run) {
      const until = untilOf(selection);
      return { total, may_find_more: false, until, sample: sample.map(sampledEvent) };
    }
    return this.starter.start({
      kind: 'retry_waiting',
      owner: workspace.uid,
      endpoint: endpoint.uid,
      selection,
      actor: caller,
      input,
      cursor: { total } satisfies HasteningCursor,
      changesSettings: true,
      alongside: (em, job) => this.hasten(em, job, search),
      count: () => Promise.resolve(total),
    });
  }

  /** Only the count needs it, so a log that is far behind keeps no retry waiting. */
  private async awaitLog(workspace: WorkspaceUid): Promise<void> {
    const partition = this.broker.partitionOf(workspace);
    await this.catchUp.afterWrite({
      partition,
      sequence: await this.facts.lastSequence(partition),
    });
  }

  private async hasten(em: EntityManager, { id }: Job, search: RetrySearch): Promise<void> {
    if (search.selection && !(await this.hastenings.hasRoomForSelection(em, search)))
      throw tooManySelections();
    if (!(await this.hastenings.add(em, id, search))) throw Problem.notFound('endpoint');
  }
}
