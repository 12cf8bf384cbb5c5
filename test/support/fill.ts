import { Client } from 'pg';
import type { Workspace } from './workspace';

const MOST_EVENTS = 2000;

/** Publishes events of this size until one is refused as it should be, and returns the others' ids. */
export async function publishUntilFull(workspace: Workspace, bytes: number): Promise<string[]> {
  const event = workspace.event({ data: { text: 'x'.repeat(bytes) } });
  const ids: string[] = [];
  while (ids.length < MOST_EVENTS) {
    const answer = await workspace.api.post('/v1/events', event);
    if (answer.status !== 202) {
      expect([answer.status, answer.body.code]).toEqual([503, 'BROKER_FULL']);
      return ids;
    }
    ids.push(answer.body.id);
  }
  throw new Error('Ingest never stopped');
}

/** Keeps the log from being written, and so history from giving way, until the result is called. */
export async function holdLog({
  databaseUrl,
}: {
  databaseUrl: string;
}): Promise<() => Promise<void>> {
  const blocker = new Client(databaseUrl);
  await blocker.connect();
  await blocker.query('begin; lock table log_cursors in exclusive mode');
  return () => blocker.end();
}
