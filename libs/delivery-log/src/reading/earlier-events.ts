import { firstStampAt, SHARED, type WorkspaceUid } from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import { LogPool } from '../tables/log-pool';

export interface EventIdentity {
  readonly workspace: { readonly uid: WorkspaceUid };
  readonly id: string;
  readonly type: string;
  readonly occurredAt: number;
}

const LOGGED = `
  select place::integer
  from unnest($1::bigint[], $2::text[], $3::text[], $4::bigint[])
    with ordinality as sought (workspace_uid, id, type, occurred_at, place)
  where exists (
    select from log_events e where e.acceptance < $5 and e.workspace_uid = sought.workspace_uid
      and e.id = sought.id and e.type = sought.type and e.occurred_at = sought.occurred_at)`;

/** Finds repeats of which the broker's idempotency window knows nothing any more. */
@Injectable()
export class EarlierEvents {
  constructor(private readonly pool: LogPool) {}

  /** Those of `events` that the log has as accepted before that time. */
  async among<Event extends EventIdentity>(
    events: readonly Event[],
    before: number,
  ): Promise<Event[]> {
    const { rows } = await this.pool.query<{ place: number }>(SHARED, LOGGED, [
      events.map(({ workspace }) => workspace.uid),
      events.map(({ id }) => id),
      events.map(({ type }) => type),
      events.map(({ occurredAt }) => occurredAt),
      firstStampAt(before),
    ]);
    return rows.map(({ place }) => events[place - 1] as Event);
  }
}
