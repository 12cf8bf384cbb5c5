import type { Cursor } from '@hookjet/broker';
import { type Clock, within } from '@hookjet/clock';
import type { WorkspaceSnapshot } from '@hookjet/directory';
import { SHARED, type WorkspaceUid } from '@hookjet/records';
import type { RoutingSettings } from '../ports';

/** Longer than a usual load or change. Then the partition goes on without that workspace. */
const PATIENCE_MS = 250;
const PAUSE_AFTER_FAILURE_MS = 500;

/**
 * Gives a partition's workspaces, each at least as new as its last marker. What was cached before
 * this reading began is in doubt until Postgres has confirmed it: an earlier owner may have read a
 * marker, and word of that change may not have come yet.
 */
export class WorkspaceLookup {
  private readonly revisions = new Map<WorkspaceUid, number>();
  private readonly inDoubt: Set<WorkspaceUid>;
  private readonly loading = new Map<WorkspaceUid, Promise<void>>();
  private readonly failedAt = new Map<WorkspaceUid, number>();

  constructor(
    private readonly settings: RoutingSettings['current'],
    private readonly clock: Clock,
    isInPartition: (workspace: WorkspaceUid) => boolean,
    /** Every marker up to here is covered. */
    private readThrough: Cursor | undefined,
  ) {
    this.inDoubt = new Set([SHARED, ...settings.cachedWorkspaces().filter(isInPartition)]);
    // Ahead of need, so that a later outage stops none of them. A failure leaves it to its event.
    for (const uid of this.inDoubt) this.confirm(uid).catch(() => undefined);
  }

  /** False if someone else has read markers since, so that nothing here can be relied on. */
  hasReadThrough(cursor: Cursor | undefined): boolean {
    const own = this.readThrough;
    return !cursor || (!!own && cursor.sequence <= own.sequence && cursor.time <= own.time);
  }

  advance(reached: Cursor): void {
    if (!this.hasReadThrough(reached)) this.readThrough = reached;
  }

  noteMarker(uid: WorkspaceUid, revision: number): void {
    this.revisions.set(uid, Math.max(revision, this.revisions.get(uid) ?? 0));
    this.inDoubt.delete(uid);
    this.settings.expect(uid, revision);
  }

  /** Null for a deleted workspace; undefined for one that must be loaded first. */
  peek(uid: WorkspaceUid): WorkspaceSnapshot | null | undefined {
    if (this.inDoubt.has(uid) || this.inDoubt.has(SHARED)) return undefined;
    return this.settings.peek(uid, this.revisions.get(uid));
  }

  /** Likewise, and it begins to load one that is missing. */
  request(uid: WorkspaceUid): WorkspaceSnapshot | null | undefined {
    const found = this.peek(uid);
    const rests = this.clock.now() < (this.failedAt.get(uid) ?? 0) + PAUSE_AFTER_FAILURE_MS;
    if (found === undefined && !rests && !this.loading.has(uid)) {
      this.loading.set(uid, this.load(uid));
    }
    return found;
  }

  /** Waits briefly for those that are missing. One that is not in the result has to wait longer. */
  async find(uids: Iterable<WorkspaceUid>): Promise<Map<WorkspaceUid, WorkspaceSnapshot | null>> {
    const found = new Map<WorkspaceUid, WorkspaceSnapshot | null>();
    const giveUpAt = this.clock.monotonic() + PATIENCE_MS;
    let missing = [...uids];
    for (;;) {
      for (const uid of missing) {
        const snapshot = this.request(uid);
        if (snapshot !== undefined) found.set(uid, snapshot);
      }
      missing = missing.filter((uid) => !found.has(uid) && this.loading.has(uid));
      const patience = giveUpAt - this.clock.monotonic();
      if (missing.length === 0 || patience <= 0) return found;
      const loads = missing.map((uid) => this.loading.get(uid) ?? Promise.resolve());
      await within(this.clock, patience, Promise.all(loads));
    }
  }

  private async load(uid: WorkspaceUid): Promise<void> {
    try {
      await Promise.all([this.confirm(SHARED), this.confirm(uid)]);
      await this.settings.load(uid, this.revisions.get(uid));
      this.failedAt.delete(uid);
    } catch {
      // The settings report their own failures.
      this.failedAt.set(uid, this.clock.now());
    }
    this.loading.delete(uid);
  }

  private async confirm(uid: WorkspaceUid): Promise<void> {
    if (this.inDoubt.has(uid)) this.noteMarker(uid, await this.settings.latestRevision(uid));
  }
}
