import type { WorkspaceUid } from '@hookjet/records';
import type { Keyring } from '@hookjet/secrets';
import type { Pool } from 'pg';
import { Batcher } from './batcher';
import { Freshness } from './freshness';
import type { Pairing } from './pairing';
import { awaitOpenChanges, findOpenChanges, readUids, readWorkspaces } from './queries';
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

type Requests = Map<WorkspaceUid, { entry: Entry; target: number }>;

function requestsFor(entries: Entry[]): Requests {
  const stale = entries.filter((entry) => entry.isStale);
  return new Map(stale.map((entry) => [entry.uid, { entry, target: entry.want(0) }]));
}

export class WorkspaceCache {
  readonly byUid = new Map<WorkspaceUid, Entry>();
  readonly byId = new Map<string, Entry>();
  private readonly reads = new Batcher((entries: Entry[]) => this.readUnlessOpen(entries));
  private readonly waits = new Batcher((entries: Entry[]) => this.readOnceClosed(entries));
  private readonly searches = new Batcher((ids: string[]) => readUids(this.pool, ids));
  private readonly lookups: Lookups;

  constructor(
    private readonly pool: Pool,
    private readonly shared: SharedCache,
    private readonly pairing: Pairing,
    keyring: Keyring,
  ) {
    this.lookups = { keyring, profile: (name) => shared.profile(name) };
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

  /** One with an open change waits apart, so that a long change holds up no other workspace. */
  async refresh(entry: Entry): Promise<void> {
    const open = await this.reads.add(entry);
    if (open.has(entry.uid)) await this.waits.add(entry);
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

  private async readUnlessOpen(entries: Entry[]): Promise<Set<WorkspaceUid>> {
    const requests = requestsFor(entries);
    if (requests.size === 0) return new Set();
    const open = await findOpenChanges(this.pool, [...requests.keys()]);
    for (const uid of open) requests.delete(uid);
    await this.read(requests);
    return open;
  }

  private async readOnceClosed(entries: Entry[]): Promise<void> {
    const requests = requestsFor(entries);
    if (requests.size > 0) await awaitOpenChanges(this.pool, [...requests.keys()]);
    await this.read(requests);
  }

  private async read(requests: Requests): Promise<void> {
    if (requests.size === 0) return;
    const readings = await readWorkspaces(this.pool, [...requests.keys()]);
    // Only the streams' own database can say that a workspace has been deleted.
    const missing = readings.find(({ workspace }) => !workspace);
    if (missing) await this.pairing.require(missing.database);
    // A workspace may be on a profile that is newer than ours.
    await this.shared.load(readings[0]?.sharedRevision ?? 0);

    for (const { uid, revision, workspace } of readings) {
      const { entry, target = 0 } = requests.get(uid) ?? {};
      if (!entry?.record(revision, target)) continue;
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
