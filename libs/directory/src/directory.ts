import { ChangeSignals } from '@hookjet/broker';
import { Outage } from '@hookjet/errors';
import type { Profile, ProfileBook } from '@hookjet/profiles';
import { SHARED, type WorkspaceUid } from '@hookjet/records';
import { Keyring } from '@hookjet/secrets';
import { Database } from '@hookjet/storage';
import { Faults } from '@hookjet/telemetry';
import { Injectable, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import type { Freshness } from './freshness';
import { Pairing } from './pairing';
import { readRevisions } from './queries';
import { OpenChanges, RevisionPoller } from './revisions';
import { type OperatorGrant, type ProducerGrant, SharedCache } from './shared-cache';
import type { WorkspaceSnapshot } from './snapshot';
import { type Entry, WorkspaceCache } from './workspace-cache';

const POLL_INTERVAL_MS = 1000;
const EVICTION_INTERVAL_MS = 10 * 60_000;
/** Well past a read on a busy server; an outage that is known fails at once. */
const LOAD_TIMEOUT_MS = 5000;

export class DirectoryUnavailable extends Outage {}

/** The engine's view of the settings. A `peek` never waits, so the hot path tries it first. */
@Injectable()
export class Directory implements OnModuleInit, OnApplicationShutdown {
  private readonly openChanges: OpenChanges;
  private readonly shared: SharedCache;
  private readonly workspaces: WorkspaceCache;
  private readonly poller: RevisionPoller;
  private readonly listeners: ((uid: WorkspaceUid) => void)[] = [];
  private evictAt = Date.now() + EVICTION_INTERVAL_MS;
  private mustRecheck = true;
  private timer?: NodeJS.Timeout;
  private stopped = false;

  constructor(
    private readonly database: Database,
    private readonly signals: ChangeSignals,
    private readonly faults: Faults,
    keyring: Keyring,
    pairing: Pairing,
  ) {
    const { pool } = database;
    this.openChanges = new OpenChanges(pool);
    this.shared = new SharedCache(pool, this.openChanges);
    this.workspaces = new WorkspaceCache(pool, this.shared, this.openChanges, pairing, keyring);
    this.poller = new RevisionPoller(pool);
  }

  get available(): boolean {
    return this.database.available;
  }

  /** Only the built-in ones until `loadShared` or `load` has first succeeded. */
  get profiles(): ProfileBook {
    return this.shared.profiles;
  }

  /** For a name from a row that was read a moment ago. It may have been deleted since. */
  profileInUse(name: string): Profile {
    return this.profiles.get(name) ?? this.shared.profile(name);
  }

  /** Whether the whole installation is, as of `sharedRevision`. */
  get suspended(): boolean {
    return this.shared.installation.suspended;
  }

  /** The revision of `profiles`; -1 until they are loaded. */
  get sharedRevision(): number {
    return this.shared.freshness.loaded;
  }

  /** Null if it was deleted; undefined if it must be loaded first. */
  peek(uid: WorkspaceUid, minRevision = 0): WorkspaceSnapshot | null | undefined {
    return this.current(this.workspaces.byUid.get(uid), minRevision);
  }

  peekById(id: string): WorkspaceSnapshot | undefined {
    return this.current(this.workspaces.byId.get(id), 0) ?? undefined;
  }

  /** With those that are being loaded. */
  cachedWorkspaces(): WorkspaceUid[] {
    return [...this.workspaces.byUid.keys()];
  }

  /** Waits out an open change. `minRevision` then counts as seen, even if it was rolled back. */
  async load(uid: WorkspaceUid, minRevision = 0): Promise<WorkspaceSnapshot | null> {
    const cached = this.peek(uid, minRevision);
    return cached !== undefined ? cached : this.read(() => this.workspaces.load(uid, minRevision));
  }

  /** Asks Postgres, and waits out an open change: the result covers every marker stored so far. */
  latestRevision(uid: WorkspaceUid): Promise<number> {
    return this.read(() => this.openChanges.waitOut(uid));
  }

  async loadById(id: string): Promise<WorkspaceSnapshot | null> {
    // Postgres cannot store a NUL, and asking for one would fail the whole batch.
    if (id.includes('\0')) return null;
    return this.peekById(id) ?? this.read(() => this.workspaces.loadById(id));
  }

  /** Whether `loadShared(minRevision)` would have nothing to do. */
  hasShared(minRevision = 0): boolean {
    return this.shared.freshness.satisfies(minRevision);
  }

  async loadShared(minRevision = 0): Promise<void> {
    if (!this.hasShared(minRevision)) await this.read(() => this.shared.load(minRevision));
  }

  /** Asks Postgres, so that it includes what another replica saved a moment ago. */
  async latestProfiles(): Promise<ProfileBook> {
    await this.read(() => this.shared.loadLatest());
    return this.profiles;
  }

  /** A known key is answered from memory. An unknown one may be new, so Postgres is asked. */
  async producerKey(tokenHash: string): Promise<ProducerGrant | undefined> {
    const known = this.shared.producerKeys.get(tokenHash);
    if (known && this.isSharedUsable) return known;
    try {
      await this.latestProfiles();
    } catch (error) {
      if (this.sharedRevision < 0) throw error;
    }
    return this.shared.producerKeys.get(tokenHash);
  }

  /** From memory. Undefined unless it is known, and no change that could have deleted it is unread. */
  peekOperatorKey(tokenHash: string): OperatorGrant | undefined {
    return this.hasShared() ? this.shared.operatorKeys.get(tokenHash) : undefined;
  }

  /** Asks Postgres, so that a deletion holds at once. In an outage, what was last read will do. */
  async operatorKey(tokenHash: string): Promise<OperatorGrant | undefined> {
    try {
      await this.latestProfiles();
    } catch (error) {
      if (!this.hasShared()) throw error;
    }
    return this.shared.operatorKeys.get(tokenHash);
  }

  /** Bounds the wait for a query of the settings. Any failure rejects as an outage. */
  read<Result>(start: () => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      const fail = (cause?: unknown): void =>
        reject(new DirectoryUnavailable('The settings cannot be read from Postgres', { cause }));
      if (!this.available) return fail();
      const timer = setTimeout(fail, LOAD_TIMEOUT_MS);
      start()
        .then(resolve, (error) => fail(this.report(error)))
        .finally(() => clearTimeout(timer));
    });
  }

  /** A marker was seen: a cached copy that is older is stale from now on. */
  expect(uid: WorkspaceUid, revision: number): void {
    const cached = this.freshnessOf(uid);
    if (!cached || cached.want(0) >= revision) return;
    cached.want(revision);
    this.refresh(uid);
  }

  /** A change was committed. */
  changed(uid: WorkspaceUid, revision: number): void {
    this.expect(uid, revision);
    for (const listener of this.listeners) listener(uid);
  }

  /** Hears of every change, cached or not, at least once. */
  onChange(listener: (uid: WorkspaceUid) => void): void {
    this.listeners.push(listener);
  }

  onAvailable(listener: () => void): void {
    this.database.onAvailable(listener);
  }

  onModuleInit(): void {
    this.signals.listen((uid, revision) => this.changed(uid, revision));
    this.database.onAvailable(() => (this.mustRecheck = true));
    void this.keepFresh();
  }

  onApplicationShutdown(): void {
    this.stopped = true;
    clearTimeout(this.timer);
  }

  /** In an outage the profiles at hand are better than stopping every workspace. */
  private get isSharedUsable(): boolean {
    return !this.shared.freshness.isStale || !this.available;
  }

  private current(
    entry: Entry | undefined,
    minRevision: number,
  ): WorkspaceSnapshot | null | undefined {
    if (!entry) return undefined;
    entry.used = true;
    return entry.satisfies(minRevision) && this.isSharedUsable ? entry.snapshot : undefined;
  }

  private freshnessOf(uid: WorkspaceUid): Freshness | undefined {
    return uid === SHARED ? this.shared.freshness : this.workspaces.byUid.get(uid);
  }

  /** Reloads ahead of need, so that what is in use is current when an outage begins. */
  private refresh(uid: WorkspaceUid): void {
    if (!this.available || !this.freshnessOf(uid)?.isStale) return;
    const entry = this.workspaces.byUid.get(uid);
    (entry ? this.workspaces.refresh(entry) : this.shared.load(0)).catch((error) => {
      this.mustRecheck = true;
      this.report(error);
    });
  }

  private async keepFresh(): Promise<void> {
    try {
      if (this.mustRecheck) await this.recheck();
      for (const { uid, revision } of await this.poller.poll()) this.changed(uid, revision);
      if (Date.now() >= this.evictAt) {
        this.evictAt = Date.now() + EVICTION_INTERVAL_MS;
        this.mustRecheck = true;
        this.workspaces.evictIdle();
      }
    } catch (error) {
      this.mustRecheck = true;
      this.report(error);
    }
    if (!this.stopped) this.timer = setTimeout(() => void this.keepFresh(), POLL_INTERVAL_MS);
  }

  /** Compares everything cached: after an outage Postgres may even hold an older backup. */
  private async recheck(): Promise<void> {
    this.mustRecheck = false;
    const uids = [SHARED, ...this.workspaces.byUid.keys()];
    for (const { uid, revision } of await readRevisions(this.database.pool, uids)) {
      const cached = this.freshnessOf(uid);
      const differs = cached !== undefined && cached.loaded >= 0 && cached.loaded !== revision;
      if (differs) cached.invalidate();
      this.refresh(uid);
      if (differs) this.changed(uid, revision);
    }
  }

  private report(error: unknown): unknown {
    if (this.available && !this.stopped) this.faults.report(error, 'The settings cannot be read');
    return error;
  }
}
