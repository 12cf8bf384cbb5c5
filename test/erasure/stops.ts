import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Api, App } from '../support';

/** Returns how to mend it. */
export function breakAt(app: App, site: string, trigger: string): () => void {
  const bugs = join(app.directory, 'bugs');
  mkdirSync(bugs);
  writeFileSync(join(bugs, site), trigger);
  return () => rmSync(bugs, { recursive: true });
}

/** Of an installation with one partition. */
export async function isIdle(api: Api): Promise<boolean> {
  const [{ open_packs, queued, unread_events }] = (await api.get('/v1/status')).body.broker
    .partitions;
  return open_packs + queued + unread_events === 0;
}
