import { WakeUps } from '@hookjet/broker';
import { CatchUp, Recoveries, type Recovery } from '@hookjet/delivery-log';
import type { EndpointSnapshot } from '@hookjet/directory';
import { newStamp, timeOf } from '@hookjet/records';
import { isoTime } from '@hookjet/text';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../access';
import { stampInCursor, Visibility } from '../history';
import {
  Choice,
  decodeCursor,
  Flag,
  type Page,
  type PageQuery,
  Problem,
  Text,
  Time,
  toPage,
  Whole,
} from '../http';
import { requireMayResend } from '../management';
import { requireSendable } from './sendable';

export class RecoveryRequest {
  @Time({ description: 'Events accepted at or after this time' }) since!: Date;
  @Time({ optional: true, nullable: true, description: 'And before this one; by default, now' })
  until?: Date | null;
}

export class MissedQuery {
  @Time({ optional: true, description: 'Events accepted at or after this time' }) since?: Date;
}

export class MissedView {
  @Whole({ description: 'Events that a recovery would send' }) total!: number;
  @Flag({ description: 'There were too many failures to look at each, so `total` may be too low' })
  may_find_more!: boolean;
  @Time({ nullable: true, description: 'A recovery from this time takes them all' })
  since!: string | null;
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
  @Whole({ description: 'Not through yet, and still being retried' }) retrying!: number;
  @Whole({ description: 'Given up or cancelled' }) failed!: number;
  @Time() created_at!: string;
  @Time({
    nullable: true,
    description: 'Set if `since` is before it: what had ended by then had left the log',
  })
  retention_cutoff!: string | null;
  @Text({ nullable: true, description: 'Says in words that it reaches back past retention' })
  warning!: string | null;
}

@Injectable()
export class RecoveriesService {
  constructor(
    private readonly recoveries: Recoveries,
    private readonly visibility: Visibility,
    private readonly catchUp: CatchUp,
    private readonly wakeUps: WakeUps,
  ) {}

  async start(caller: Caller, endpointId: string, request: RecoveryRequest): Promise<RecoveryView> {
    const { workspace, endpoint } = (await this.visibility.of(caller)).target(endpointId);
    requireMayResend(caller, endpoint);
    const id = newStamp();
    const since = request.since.getTime();
    const until = Math.min(request.until?.getTime() ?? Infinity, timeOf(id) + 1);
    if (since >= until) throw Problem.field('since', 'must be in the past, and before until');
    requireSendable(endpoint);

    await this.catchUp.beforeDeciding(workspace.uid, { whole: true });
    const cutoff = Date.now() - endpoint.profile.logRetention;
    const recovery = await this.recoveries.add({
      id,
      workspace: workspace.uid,
      endpoint: endpoint.uid,
      since,
      until,
      retentionCutoff: since < cutoff ? cutoff : null,
    });
    this.wakeUps.send('recoveries');
    return this.view(recovery, endpoint);
  }

  async missed(caller: Caller, endpointId: string, query: MissedQuery): Promise<MissedView> {
    const target = (await this.visibility.of(caller)).target(endpointId);
    const { total, isWhole, since } = await this.recoveries.missed(target, query.since?.getTime());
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
    const { id, phase, retentionCutoff } = recovery;
    const keptSince = Date.now() - endpoint.profile.logRetention;
    const { untried, ...tally } = await this.recoveries.tally(recovery, keptSince);
    const state = phase === 'queued' && untried === 0 ? 'completed' : 'running';
    const cutoff = retentionCutoff === null ? null : isoTime(retentionCutoff);
    return {
      id: `rec_${id}`,
      endpoint_id: endpoint.id,
      state: phase === 'cancelled' ? phase : state,
      since: isoTime(recovery.since),
      until: isoTime(recovery.until),
      total: Math.max(recovery.total, tally.queued),
      ...tally,
      created_at: isoTime(timeOf(id)),
      retention_cutoff: cutoff,
      warning:
        cutoff &&
        `This reaches back past the log's retention: any delivery that ended before ${cutoff} is no longer kept, and cannot be sent again`,
    };
  }
}
