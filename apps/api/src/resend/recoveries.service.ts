import { Injectable } from '@nestjs/common';
import type { EndpointSnapshot } from '@hookjet/directory';
import { firstStampAt, newStamp, timeOf } from '@hookjet/records';
import { Database } from '@hookjet/storage';
import type { Caller } from '../access';
import { requireMayResend } from '../endpoints';
import {
  Choice,
  decodeCursor,
  type Page,
  type PageQuery,
  Problem,
  Text,
  Time,
  toPage,
  Whole,
} from '../http';
import { CatchUp } from '../log/catch-up';
import { Conditions, stampInCursor } from '../log/conditions';
import { Sights, type Target } from '../log/sight';
import { isoTime, toStamp } from '../log/vocabulary';
import { requireSendable } from './jobs';
import { COUNT_MISSED } from './missed-deliveries';
import { type RecoveryColumns, RecoveryRunner } from './recovery-runner';

export class RecoveryRequest {
  @Time({ description: 'Events accepted at or after this time' }) since!: Date;
  @Time({ optional: true, nullable: true, description: 'And before this one; by default, now' })
  until?: Date | null;
}

export class RecoveryView {
  @Text() id!: string;
  @Text() endpoint_id!: string;
  @Choice(['running', 'completed', 'cancelled']) state!: 'running' | 'completed' | 'cancelled';
  @Time() since!: string;
  @Time() until!: string;
  @Whole({ description: 'Events to send again' }) total!: number;
  @Whole({ description: 'Of those, handed over for delivery' }) queued!: number;
  @Whole() succeeded!: number;
  @Whole({ description: 'Failed so far, given up or cancelled' }) failed!: number;
  @Time() created_at!: string;
  @Time({
    nullable: true,
    description: 'Set if `since` is before it: what had ended by then had left the log',
  })
  retention_cutoff!: string | null;
  @Text({ nullable: true, description: 'Says in words that it reaches back past retention' })
  warning!: string | null;
}

type Tally = Record<'queued' | 'succeeded' | 'failed' | 'untried', number>;

const START = `
  insert into recoveries (workspace_uid, endpoint_uid, id, since, until, retention_cutoff, total)
  values ($1, $2, $5, $6, $7, $8, (${COUNT_MISSED})) returning *`;

/** A delivery that is not in the log is on its way there, unless it is old enough to have left. */
const TALLY = `
  select count(*)::int as queued,
    count(*) filter (where d.state = 'succeeded')::int as succeeded,
    count(*) filter (where d.state in ('failed', 'dead', 'cancelled')
      or (d.state in ('pending', 'delivering') and d.attempt_count > 1))::int as failed,
    count(*) filter (where (d.state is null and i.stamp > $3)
      or (d.state in ('pending', 'delivering') and d.attempt_count <= 1))::int as untried
  from recovery_items i left join log_deliveries d on d.endpoint_uid = $2 and d.stamp = i.stamp
  where i.recovery_id = $1 and i.sent`;

@Injectable()
export class RecoveriesService {
  constructor(
    private readonly database: Database,
    private readonly sights: Sights,
    private readonly catchUp: CatchUp,
    private readonly runner: RecoveryRunner,
  ) {}

  async start(caller: Caller, endpointId: string, request: RecoveryRequest): Promise<RecoveryView> {
    const { workspace, endpoint } = (await this.sights.of(caller)).target(endpointId);
    requireMayResend(caller, endpoint);
    const id = newStamp();
    const since = request.since.getTime();
    const until = Math.min(request.until?.getTime() ?? Infinity, timeOf(id) + 1);
    if (since >= until) throw Problem.field('since', 'must be in the past, and before until');
    requireSendable(endpoint);

    await this.catchUp.beforeDeciding({ whole: true });
    const period = [firstStampAt(since), firstStampAt(until)];
    const cutoff = Date.now() - endpoint.profile.logRetention;
    const pastRetention = since < cutoff ? cutoff : null;
    const values = [workspace.uid, endpoint.uid, ...period, id, since, until, pastRetention];
    const { rows } = await this.database.pool.query<RecoveryColumns>(START, values);
    this.runner.wake();
    return this.view(rows[0] as RecoveryColumns, endpoint);
  }

  async read(caller: Caller, endpointId: string, id: string): Promise<RecoveryView> {
    const target = (await this.sights.of(caller)).target(endpointId);
    const stamp = /^rec_([0-9a-f]{32})$/.exec(id)?.[1];
    const [found] = stamp ? await this.find(target, 'id =', stamp, 1) : [];
    if (!found) throw Problem.notFound('recovery');
    return this.view(found, target.endpoint);
  }

  async list(caller: Caller, endpointId: string, paging: PageQuery): Promise<Page<RecoveryView>> {
    const target = (await this.sights.of(caller)).target(endpointId);
    const cursor = decodeCursor(paging.cursor, ['string']);
    const after = cursor && stampInCursor(cursor[0]);
    const found = await this.find(target, 'id <', after, paging.limit + 1);
    const page = toPage(found, paging.limit, (recovery) => [toStamp(recovery.id)]);
    const data: RecoveryView[] = [];
    for (const recovery of page.data) data.push(await this.view(recovery, target.endpoint));
    return { ...page, data };
  }

  private async find(
    { workspace, endpoint }: Target,
    test: string,
    id: string | undefined,
    limit: number,
  ): Promise<RecoveryColumns[]> {
    const where = new Conditions()
      .add('workspace_uid =', workspace.uid)
      .add('endpoint_uid =', endpoint.uid)
      .add(test, id);
    const text = `select * from recoveries where ${where.sql} order by id desc limit ${limit}`;
    return (await this.database.pool.query<RecoveryColumns>(text, where.values)).rows;
  }

  private async view(recovery: RecoveryColumns, endpoint: EndpointSnapshot): Promise<RecoveryView> {
    const { id, phase } = recovery;
    const kept = firstStampAt(Date.now() - endpoint.profile.logRetention);
    const { rows } = await this.database.pool.query<Tally>(TALLY, [id, endpoint.uid, kept]);
    const { untried, ...tally } = rows[0] as Tally;
    const state = phase === 'queued' && untried === 0 ? 'completed' : 'running';
    const cutoff = recovery.retention_cutoff && isoTime(Number(recovery.retention_cutoff));
    return {
      id: `rec_${toStamp(id)}`,
      endpoint_id: endpoint.id,
      state: phase === 'cancelled' ? phase : state,
      since: isoTime(Number(recovery.since)),
      until: isoTime(Number(recovery.until)),
      total: Math.max(recovery.total, tally.queued),
      ...tally,
      created_at: isoTime(timeOf(toStamp(id))),
      retention_cutoff: cutoff,
      warning:
        cutoff &&
        `This reaches back past the log's retention: any delivery that ended before ${cutoff} is no longer kept, and cannot be sent again`,
    };
  }
}
