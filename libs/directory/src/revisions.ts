import { setTimeout as sleep } from 'node:timers/promises';
import type { WorkspaceUid } from '@hookjet/records';
import type { Pool } from 'pg';
import { Batcher } from './batcher';
import { readChanges, readRevisionStates, type Revision, type RevisionState } from './queries';

/** Most changes end within a few milliseconds of their marker. */
const PAUSE_MS = { first: 2, longest: 100 };

/**
 * Waits for changes that have written their marker and not yet ended. It asks again and again,
 * since waiting on the lock would take a connection each, or put one workspace behind another.
 */
export class OpenChanges {
  private readonly reads = new Batcher(async (uids: WorkspaceUid[]) => {
    const states = await readRevisionStates(this.pool, uids);
    return new Map(states.map((state) => [state.uid, state]));
  });

  constructor(private readonly pool: Pool) {}

  /** Resolves to the revision once the change that is open now, if any, has ended. */
  async waitOut(uid: WorkspaceUid): Promise<number> {
    const first = await this.read(uid);
    let state = first;
    for (let pause = PAUSE_MS.first; state.isChanging && state.revision === first.revision;) {
      await sleep(pause);
      pause = Math.min(2 * pause, PAUSE_MS.longest);
      state = await this.read(uid);
    }
    return state.revision;
  }

  private async read(uid: WorkspaceUid): Promise<RevisionState> {
    return (await this.reads.add(uid)).get(uid) ?? { uid, revision: 0, isChanging: false };
  }
}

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
