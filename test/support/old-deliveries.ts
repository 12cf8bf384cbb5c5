import { Client } from 'pg';
import { holdSegments } from '../../libs/delivery-log/src/tables/segments';
import type { Workspace } from './workspace';

const SEGMENT_SPAN_MS = 2 * 24 * 3_600_000;

/** They end now, so that they stay for a whole retention however old they are. */
const INSERT = `
  insert into log_deliveries (workspace_uid, endpoint_uid, stamp, rank, attempt_count, state,
    event_id, event_type, body_key, attempts, ended_at)
  select w.uid, e.uid, (lpad(to_hex(time), 12, '0') || left(md5(random()::text), 20))::uuid, 6, 1, $4,
    'made-at-' || time, 'thing.happened', 'w', '', $5
  from workspaces w join endpoints e on e.workspace_uid = w.uid, unnest($3::int8[]) as time
  where w.id = $1 and e.id = $2`;

/** Logs a delivery as made at each of these times. Its event's id is `made-at-` and the time. */
export async function logOldDeliveries(
  { databaseUrl }: { databaseUrl: string },
  { workspace, endpointId }: { workspace: Workspace; endpointId: string },
  times: number[],
  state: 'succeeded' | 'dead' = 'succeeded',
): Promise<void> {
  const client = new Client(databaseUrl);
  await client.connect();
  try {
    await client.query('begin');
    await holdSegments(client, times, () => Promise.resolve(SEGMENT_SPAN_MS));
    await client.query(INSERT, [workspace.id, endpointId, times, state, Date.now()]);
    await client.query('commit');
  } finally {
    await client.end();
  }
}
