import type { Cursor } from '@hookjet/broker';
import type { Clock } from '@hookjet/clock';
import type { Acceptance, WorkspaceSnapshot } from '@hookjet/directory';
import type { Bans } from '@hookjet/policy';
import { type AcceptedEvent, type EventOutcome, SHARED, type WorkspaceUid } from '@hookjet/records';
import type { RoutingSettings } from '../ports';

const PAUSE_AFTER_FAILURE_MS = 500;
const OUTCOMES = { erasure: 'erased', withdrawal: 'withdrawn' } as const;

/**
 * Gives a partition's workspaces, each at least as new as its last marker. What was cached before
 * this reading began is in doubt until Postgres has confirmed it: an earlier owner may have read a
 * marker, and word of that change may not have come yet.
 */
export class WorkspaceLookup {
  private readonly revisions = new Map<WorkspaceUid, number>();
  private readonly inDoubt: Set<WorkspaceUid>;
  private readonly loading = new Set<WorkspaceUid>();
  private readonly failedAt = new Map<WorkspaceUid, number>();
  onLoaded?: () => void;

  constructor(
    private readonly settings: RoutingSettings,
    private readonly clock: Clock,
    isInPartition: (workspace: WorkspaceUid) => boolean,
    /** Every marker up to here is covered. */
    private readThrough: Cursor | undefined,
  ) {
    this.inDoubt = new Set([SHARED, ...settings.current.cachedWorkspaces().filter(isInPartition)]);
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
    this.settings.current.expect(uid, revision);
  }

  /** Null for a deleted workspace. Undefined for one that must be loaded first, which this begins. */
  request(uid: WorkspaceUid): WorkspaceSnapshot | null | undefined {
    const isInDoubt = this.inDoubt.has(uid) || this.inDoubt.has(SHARED);
    const found = isInDoubt ? undefined : this.settings.current.peek(uid, this.revisions.get(uid));
    if (found !== undefined || this.loading.has(uid)) return found;
    if (this.clock.now() >= (this.failedAt.get(uid) ?? 0) + PAUSE_AFTER_FAILURE_MS) {
      this.loading.add(uid);
      void this.load(uid);
    }
    return undefined;
  }

  /** The workspace as it stood when an event was accepted. It says `wait` until that is loaded. */
  *at(now: WorkspaceSnapshot, event: Acceptance): Generator<'wait', WorkspaceSnapshot> {
    const { earlier } = this.settings;
    return earlier.peek(now, event) ?? (yield* this.awaiting(() => earlier.load(now, event)));
  }

  /** Null if it is not banned. Only an event that is older than many listed ones has to `wait`. */
  *outcomeUnder(
    bans: Bans,
    { head, recipients }: AcceptedEvent,
  ): Generator<'wait', EventOutcome | null> {
    const { acceptance } = head;
    if (!bans.mayCover(acceptance)) return null;
    const name = { acceptance, eventId: head.id, eventType: head.type };
    const traits = { ...head, recipients: recipients.map(({ userId }) => userId) };
    let kind = bans.kindOf(name, { traits });
    if (kind === undefined) {
      const findings = yield* this.awaiting(() => this.settings.banLookup.find(bans, [acceptance]));
      kind = findings.get(acceptance)?.listedBy;
    }
    return kind ? OUTCOMES[kind] : null;
  }

  private *awaiting<Found extends object>(load: () => Promise<Found>): Generator<'wait', Found> {
    let found: Found | undefined;
    let loadAt = 0;
    while (!found) {
      if (this.clock.now() >= loadAt) {
        loadAt = Infinity;
        load().then(
          (loaded) => {
            found = loaded;
            this.onLoaded?.();
          },
          () => (loadAt = this.clock.now() + PAUSE_AFTER_FAILURE_MS),
        );
      }
      yield 'wait';
    }
    return found;
  }

  private async load(uid: WorkspaceUid): Promise<void> {
    try {
      await Promise.all([this.confirm(SHARED), this.confirm(uid)]);
      await this.settings.current.load(uid, this.revisions.get(uid));
      this.failedAt.delete(uid);
    } catch {
      // The settings report their own failures.
      this.failedAt.set(uid, this.clock.now());
    }
    this.loading.delete(uid);
    this.onLoaded?.();
  }

  private async confirm(uid: WorkspaceUid): Promise<void> {
    if (this.inDoubt.has(uid))
      this.noteMarker(uid, await this.settings.current.latestRevision(uid));
  }
}
