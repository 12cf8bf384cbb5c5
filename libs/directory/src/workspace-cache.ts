import type { WorkspaceUid } from '@hookjet/records';
import type { Keyring } from '@hookjet/secrets';
import type { Pool } from 'pg';
import { Batcher } from './batcher';
import { Freshness } from './freshness';
import { awaitOpenChanges, readUids, readWorkspaces } from './queries';
import type { SharedCache } from './shared-cache';
import type { WorkspaceSnapshot } from './snapshot';
import { type Lookups, snapshotOf } from './snapshot-of';

/** It exists from the first request, so that a change during the first read is not missed. */
export class Entry extends Freshness {
  snapshot: WorkspaceSnapshot | null = null;
  used = true;

  constructor(readonly uid: WorkspaceUid) {
    super();
  }
}

export class WorkspaceCache {
  readonly byUid = new Map<WorkspaceUid, Entry>();
  readonly byId = new Map<string, Entry>();
  private readonly reads = new Batcher((entries: Entry[]) => this.read(entries));
  private readonly searches = new Batcher((ids: string[]) => readUids(this.pool, ids));
  private readonly lookups: Lookups;

  constructor(
    private readonly pool: Pool,
    private readonly shared: SharedCache,
    keyring: Keyring,
  ) {
    this.lookups = { keyring, profile: (name) => shared.profile(name) };
  }

  async load(uid: WorkspaceUid, minRevision: number): Promise<WorkspaceSnapshot | null> {
    let entry = this.byUid.get(uid);
    if (!entry) this.byUid.set(uid, (entry = new Entry(uid)));
    entry.used = true;
    if (!entry.hasReached(entry.want(minRevision))) await this.reads.add(entry);
    await this.shared.load(0);
    return entry.snapshot;
  }

  async loadById(id: string): Promise<WorkspaceSnapshot | null> {
    const known = this.byId.get(id);
    const snapshot = known && (await this.load(known.uid, 0));
    if (snapshot) return snapshot;
    // An unknown id is never remembered: another replica may create it at any moment.
    const uid = (await this.searches.add(id)).get(id);
    return uid === undefined ? null : this.load(uid, 0);
  }

  refresh(entry: Entry): Promise<void> {
    return this.reads.add(entry);
  }

  /** Drops what has not been used since the last call. */
  evictIdle(): void {
    for (const entry of this.byUid.values()) {
      if (!entry.used) {
        this.byUid.delete(entry.uid);
        this.forgetId(entry);
      }
      entry.used = false;
    }
  }

  private async read(entries: Entry[]): Promise<void> {
    const asked = new Map(
      entries
        .filter((entry) => entry.isStale)
        .map((entry) => [entry.uid, { entry, target: entry.want(0) }]),
    );
    if (asked.size === 0) return;
    await awaitOpenChanges(this.pool, [...asked.keys()]);
    const readings = await readWorkspaces(this.pool, [...asked.keys()]);
    // A workspace may be on a profile that is newer than ours.
    await this.shared.load(readings[0]?.sharedRevision ?? 0);

    for (const { uid, revision, workspace } of readings) {
      const request = asked.get(uid);
      if (!request) continue;
      const { entry, target } = request;
      if (revision !== entry.loaded) {
        this.forgetId(entry);
        entry.snapshot = workspace && snapshotOf(workspace, revision, this.lookups);
        if (workspace && this.byUid.get(uid) === entry) this.byId.set(workspace.id, entry);
      }
      entry.record(revision, target);
    }
  }

  private forgetId(entry: Entry): void {
    const id = entry.snapshot?.id;
    if (id !== undefined && this.byId.get(id) === entry) this.byId.delete(id);
  }
}
