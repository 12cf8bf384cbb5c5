import { jobId, MissedDeliveries, Recoveries, type Recovery } from '@hookjet/delivery-log';
import type { EndpointSnapshot } from '@hookjet/directory';
import { timeOf } from '@hookjet/records';
import { isoTime } from '@hookjet/text';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../access';
import { stampInCursor, Visibility } from '../history';
import { decodeCursor, type Page, type PageQuery, Problem, toPage } from '../http';
import type { DryRunView } from '../jobs';
import { requireMayResend } from '../management';
import type { MissedQuery, MissedView, RecoveryRequest, RecoveryView } from './recovery-fields';
import { RecoveryStarter } from './recovery-starter';

/** One endpoint's recoveries. */
@Injectable()
export class RecoveriesService {
  constructor(
    private readonly recoveries: Recoveries,
    private readonly missedDeliveries: MissedDeliveries,
    private readonly starter: RecoveryStarter,
    private readonly visibility: Visibility,
  ) {}

  async start(
    caller: Caller,
    endpointId: string,
    request: RecoveryRequest,
  ): Promise<RecoveryView | DryRunView> {
    const target = (await this.visibility.of(caller)).target(endpointId);
    requireMayResend(caller, target.endpoint);
    const input = { ...request, until: request.until ?? undefined };
    const answer = await this.starter.atEndpoint(caller, target, input);
    return 'sample' in answer ? answer : this.view(answer, target.endpoint);
  }

  async missed(caller: Caller, endpointId: string, query: MissedQuery): Promise<MissedView> {
    const target = (await this.visibility.of(caller)).target(endpointId);
    const { total, isWhole, since } = await this.missedDeliveries.recently(
      target,
      query.since?.getTime(),
    );
    return { total, may_find_more: !isWhole, since: since === null ? null : isoTime(since) };
  }

  async read(caller: Caller, endpointId: string, id: string): Promise<RecoveryView> {
    const target = (await this.visibility.of(caller)).target(endpointId);
    const stamp = /^rec_([0-9a-f]{32})$/.exec(id)?.[1];
    const [found] = stamp ? await this.recoveries.list(target, { id: stamp }, 1) : [];
    if (!found) throw Problem.notFound('recovery');
    return this.view(found, target.endpoint);
  }

  async list(caller: Caller, endpointId: string, paging: PageQuery): Promise<Page<RecoveryView>> {
    const target = (await this.visibility.of(caller)).target(endpointId);
    const cursor = decodeCursor(paging.cursor, ['string']);
    const after = cursor && stampInCursor(cursor[0]);
    const found = await this.recoveries.list(target, { after }, paging.limit + 1);
    const page = toPage(found, paging.limit, (recovery) => [recovery.id]);
    const data: RecoveryView[] = [];
    for (const recovery of page.data) data.push(await this.view(recovery, target.endpoint));
    return { ...page, data };
  }

  private async view(recovery: Recovery, endpoint: EndpointSnapshot): Promise<RecoveryView> {
    const { id, job, phase, retentionCutoff } = recovery;
    const keptSince = Date.now() - endpoint.profile.logRetention;
    const { untried, ...tally } = await this.recoveries.tally(recovery, keptSince);
    const state = phase === 'queued' && untried === 0 ? 'completed' : 'running';
    const cutoff = retentionCutoff === null ? null : isoTime(retentionCutoff);
    return {
      id: `rec_${id}`,
      kind: 'recovery',
      job_id: job === id ? `rec_${id}` : jobId({ id: job }),
      endpoint_id: endpoint.id,
      state: phase === 'cancelled' ? phase : state,
      since: isoTime(recovery.since),
      until: isoTime(recovery.until),
      total: Math.max(recovery.total, tally.queued),
      ...tally,
      done: tally.queued,
      created_at: isoTime(timeOf(id)),
      retention_cutoff: cutoff,
      warning:
        cutoff &&
        `This reaches back past the log's retention: any delivery that ended before ${cutoff} is no longer kept, and cannot be sent again`,
    };
  }
}
