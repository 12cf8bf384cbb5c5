import type { QueryConfig } from 'pg';
import type { Stamp, WorkspaceUid } from '@hookjet/records';
import { Conditions, type Period } from './conditions';

export interface EventFilter extends Period {
  readonly id?: string;
  readonly type?: string;
  readonly reference?: string;
  readonly recipient?: string;
}

export function eventsQuery(
  workspace: WorkspaceUid,
  filter: EventFilter,
  limit: number,
  after?: Stamp,
): QueryConfig {
  const byRecipient = filter.recipient !== undefined;
  const where = new Conditions()
    .add('workspace_uid =', workspace)
    .add('id =', filter.id)
    .add('type =', filter.type)
    .add('reference =', filter.reference)
    .add('user_id =', filter.recipient)
    .add('acceptance <', after)
    .within('acceptance', filter);
  const events = byRecipient
    ? 'log_recipients join log_events using (workspace_uid, acceptance)'
    : 'log_events';
  const text = `select * from ${events} where ${where.sql} order by acceptance desc limit ${limit}`;
  return { text, values: where.values };
}
