import { Client } from 'pg';
import { succeeded } from './api';
import type { Stack } from './stack';
import { until } from './until';
import type { Workspace } from './workspace';

/**
 * Begins to change an endpoint's event types. A lock on the endpoint's row stops the change after
 * it has written its marker, until the returned function lets it commit.
 */
export async function resubscribeSlowly(
  stack: Stack,
  workspace: Workspace,
  endpointId: string,
  eventTypes: string[],
): Promise<() => Promise<unknown>> {
  const blocker = new Client(stack.databaseUrl);
  await blocker.connect();
  await blocker.query('begin');
  const { rows } = await blocker.query(
    'select pg_backend_pid() as pid from endpoints where id = $1 for no key update',
    [endpointId],
  );
  const path = `${workspace.path}/endpoints/${endpointId}`;
  const answer = workspace.api.patch(path, { event_types: eventTypes });
  const blocked = `select from pg_stat_activity
    where $1 = any(pg_blocking_pids(pid)) and query like '%event_types%'`;
  await until(async () => (await stack.query(blocked, [rows[0].pid])).length > 0);
  return () => blocker.end().then(() => succeeded(answer));
}
