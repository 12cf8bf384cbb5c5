import type { WorkspaceUid } from '@hookjet/records';
import type { Keyring } from '@hookjet/secrets';
import { Semaphores } from '@hookjet/shares';
import type { Pool } from 'pg';
import { Batcher } from './batcher';
import { Freshness } from './freshness';
import type { Lookups } from './loaded-endpoint';
import type { Pairing } from './pairing';
import { readLargeWorkspace, readUids, readWorkspaces, type WorkspaceReading } from './queries';
import type { OpenChanges } from './revisions';
import type { SharedCache } from './shared-cache';
import type { WorkspaceSnapshot } from './snapshot';
import { snapshotOf } from './snapshot-of';

/** The rest of the pool stays free for the small ones. */
const LARGE_READS_AT_ONCE = 2;
/** Its deliveries wait for the read, so it cannot be put off for long. */
const LONGEST_REST_MS = 500;

/** A large workspace that keeps changing is read for about a quarter of the time. */
const restAfter = (readMs: number): number => Math.min(3 * readMs, LONGEST_REST_MS);

/** It exists from the first request, so that a change during the first read is not missed. */
export class Entry extends Freshness {
  snapshot: WorkspaceSnapshot | null = null;
  used = true;
  /** As of its last read. A large one is read alone, so that no other waits for it. */
  isLarge = false;
  ownReads?: Batcher<Request, void>;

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
  private readonly largeReads = new Semaphores<'all'>(LARGE_READS_AT_ONCE);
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
      banned: () => shared.banned,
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
    if (!entry.isLarge) await this.reads.add({ entry, target });
    if (entry.hasReached(target)) return;
    entry.ownReads ??= new Batcher(
      (requests) => this.readAlone(entry, requests),
      Infinity,
      restAfter,
    );
    await entry.ownReads.add({ entry, target });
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
    const large = new Set(readings.flatMap(({ uid, isLarge }) => (isLarge ? uid : [])));
    for (const { entry } of requests) entry.isLarge = large.has(entry.uid);
    await this.keep(
      readings.filter(({ isLarge }) => !isLarge),
      requests,
    );
  }

  private async readAlone(entry: Entry, requests: Request[]): Promise<void> {
    if (requests.every(({ target }) => entry.hasReached(target))) return;
    const reading = await this.largeReads.during('all', () =>
      readLargeWorkspace(this.pool, entry.uid),
    );
    entry.isLarge = reading.isLarge;
    await this.keep([reading], requests);
  }

  private async keep(readings: WorkspaceReading[], requests: Request[]): Promise<void> {
    // Only the streams' own database can say that a workspace has been deleted.
    const missing = readings.find(({ workspace }) => !workspace);
    if (missing) await this.pairing.require(missing.database);
    // A workspace may be on a profile that is newer than ours.
    await this.shared.load(readings[0]?.sharedRevision ?? 0);

    const byUid = new Map(readings.map((reading) => [reading.uid, reading]));
    for (const { entry, target } of requests) {
      const reading = byUid.get(entry.uid);
      if (reading && this.isOvertaken(reading)) {
        await this.readAlone(entry, [{ entry, target }]);
        continue;
      }
      if (!reading || !entry.record(reading.revision, target)) continue;
      const { uid, revision, workspace } = reading;
      this.forgetId(entry);
      entry.snapshot = workspace && snapshotOf(workspace, revision, this.lookups);
      if (workspace && this.byUid.get(uid) === entry) this.byId.set(workspace.id, entry);
    }
  }

  /** Since it was read, the workspace has left a profile, and that has been deleted. */
  private isOvertaken({ workspace, sharedRevision }: WorkspaceReading): boolean {
    if (!workspace || this.shared.freshness.loaded <= sharedRevision) return false;
    return [workspace, ...workspace.endpoints].some(
      ({ profile }) => profile !== null && !this.shared.profiles.get(profile),
    );
  }

  private forgetId(entry: Entry): void {
    const id = entry.snapshot?.id;
    if (id !== undefined && this.byId.get(id) === entry) this.byId.delete(id);
  }
}
