import type { Stamp, WorkspaceUid } from '@hookjet/records';
import type { ClientBase } from 'pg';
import { binaryArray } from './binary-values';
import { toStamp } from './columns';

/** An event's acceptance, or the stamp of one of its redeliveries. */
export interface Stamped {
  readonly workspace: WorkspaceUid;
  readonly stamp: Stamp;
}

export const NAMED = 'unnest($1::int8[], $2::uuid[]) as named (workspace, stamp)';

/** Each stamp once, though many deliveries share it. */
export function namedValues(named: readonly Stamped[]): Buffer[] {
  const workspaces = new Map(named.map(({ stamp, workspace }) => [stamp, workspace]));
  return [
    binaryArray('int8', [...workspaces.values()]),
    binaryArray('uuid', [...workspaces.keys()]),
  ];
}

/** Of a row of the table `t`. */
export const isNamed = (stamp: string): string =>
  `t.workspace_uid = named.workspace and t.${stamp} = named.stamp`;

const REDELIVERIES = `
  select again.stamp from log_events e, lateral (
    select stamp from log_deliveries
    where workspace_uid = $1 and event_id = e.id and redelivery_of = e.acceptance offset 0) as again
  where e.workspace_uid = $1 and e.acceptance = any($2)`;

/** Names all the rows of these events. */
export async function withRedeliveries(
  client: ClientBase,
  workspace: WorkspaceUid,
  acceptances: readonly Stamp[],
): Promise<Stamped[]> {
  const { rows } = await client.query<{ stamp: string }>(REDELIVERIES, [workspace, acceptances]);
  const stamps = [...acceptances, ...rows.map(({ stamp }) => toStamp(stamp))];
  return stamps.map((stamp) => ({ workspace, stamp }));
}
