import type { WorkspaceUid } from '@hookjet/records';
import type { Pool } from 'pg';
import { readChanges, type Revision } from './queries';

/** A change is stamped just before its commit; this covers the time between the two. */
const OVERLAP_MS = 10_000;

/** Finds each committed change once, so that a lost broadcast heals. */
export class RevisionPoller {
  private since?: Date;
  private seen = new Map<WorkspaceUid, number>();

  constructor(private readonly pool: Pool) {}

  async poll(): Promise<Revision[]> {
    const { now, changes } = await readChanges(this.pool, this.since, OVERLAP_MS);
    const unseen = changes.filter(({ uid, revision }) => this.seen.get(uid) !== revision);
    this.seen = new Map(changes.map(({ uid, revision }) => [uid, revision]));
    this.since = now;
    return unseen;
  }
}
