import type { WorkspaceUid } from '@hookjet/records';
import type { Keyring } from '@hookjet/secrets';
import type { Pool } from 'pg';
import { Batcher } from './batcher';
import { Freshness } from './freshness';
import type { Pairing } from './pairing';
import { readUids, readWorkspaces } from './queries';
import type { OpenChanges } from './revisions';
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

/** A read that began once no change up to the revision `target` was open. */
interface Request {
  readonly entry: Entry;
  readonly target: number;
}

export class WorkspaceCache {
  readonly byUid = new Map<WorkspaceUid, Entry>();
  readonly byId = new Map<string, Entry>();
  private readonly reads = new Batcher((requests: Request[]) => this.read(requests));
  private readonly searches = new Batcher((ids: string[]) => readUids(this.pool, ids));
  private readonly lookups: Lookups;

  constructor(
    private readonly pool: Pool,
    private readonly shared: SharedCache,
    private readonly openChanges: OpenChanges,
    private readonly pairing: Pairing,
    keyring: Keyring,
  ) {
    this.lookups = {
      keyring,
      profile: (name) => shared.profile(name),
      installation: () => shared.installation,
    };
  }

  async load(uid: WorkspaceUid, minRevision: number): Promise<WorkspaceSnapshot | null> {
    let entry = this.byUid.get(uid);
    if (!entry) this.byUid.set(uid, (entry = new Entry(uid)));
    entry.used = true;
    if (!entry.hasReached(entry.want(minRevision))) await this.refresh(entry);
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

  async refresh(entry: Entry): Promise<void> {
    const target = entry.want(0);
    await this.openChanges.waitOut(entry.uid);
    await this.reads.add({ entry, target });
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

  private async read(all: Request[]): Promise<void> {
    const requests = all.filter(({ entry, target }) => !entry.hasReached(target));
    if (requests.length === 0) return;
    const uids = new Set(requests.map(({ entry }) => entry.uid));
    const readings = await readWorkspaces(this.pool, [...uids]);
    // Only the streams' own database can say that a workspace has been deleted.
    const missing = readings.find(({ workspace }) => !workspace);
    if (missing) await this.pairing.require(missing.database);
    // A workspace may be on a profile that is newer than ours.
    await this.shared.load(readings[0]?.sharedRevision ?? 0);

    const byUid = new Map(readings.map((reading) => [reading.uid, reading]));
    for (const { entry, target } of requests) {
      const reading = byUid.get(entry.uid);
      if (!reading || !entry.record(reading.revision, target)) continue;
      const { uid, revision, workspace } = reading;
      this.forgetId(entry);
      entry.snapshot = workspace && snapshotOf(workspace, revision, this.lookups);
      if (workspace && this.byUid.get(uid) === entry) this.byId.set(workspace.id, entry);
    }
  }

  private forgetId(entry: Entry): void {
    const id = entry.snapshot?.id;
    if (id !== undefined && this.byId.get(id) === entry) this.byId.delete(id);
  }
}
