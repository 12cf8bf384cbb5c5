import type { StateTable } from '@hookjet/broker';
import type { Directory, EndpointSnapshot } from '@hookjet/directory';
import { afterFailure, type Health, shouldDisable, shouldPause } from '@hookjet/policy';
import type { EndpointUid, EndpointUpdate, Job, WorkspaceUid } from '@hookjet/records';
import type { FactRecorder } from './fact-recorder';

export interface EndpointHealth extends Health {
  readonly workspace: WorkspaceUid;
  /** The endpoint's `enabledRevision` when the failures began. Enabling it again forgets them. */
  readonly revision: number;
  readonly paused?: boolean;
  /** Sending has stopped here, whether or not Postgres knows yet. */
  readonly disabled?: boolean;
}

/** A crash forgets at most this much of a run of failures, and a busy run costs few writes. */
const SAVE_DELAY_MS = 500;

/** Each failing endpoint's run of failures. A healthy endpoint has no entry. */
export class HealthBook {
  private entries = new Map<EndpointUid, EndpointHealth>();
  private readonly unsaved = new Set<EndpointUid>();
  private saving: Promise<void> = Promise.resolve();
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly table: StateTable<EndpointHealth>,
    private readonly facts: FactRecorder,
  ) {}

  get pausedCount(): number {
    return [...this.entries.values()].filter((each) => each.paused && !each.disabled).length;
  }

  async load(): Promise<void> {
    const stored = [...(await this.table.load())];
    this.entries = new Map(stored.map(([uid, health]) => [Number(uid) as EndpointUid, health]));
  }

  of(endpoint: EndpointSnapshot): EndpointHealth | undefined {
    const health = this.entries.get(endpoint.uid);
    return health && health.revision >= endpoint.enabledRevision ? health : undefined;
  }

  succeeded(endpoint: EndpointSnapshot): void {
    const health = this.of(endpoint);
    if (!health || health.disabled) return;
    if (health.paused) this.announce(endpoint.uid, health, 'resumed');
    this.set(endpoint.uid, undefined);
  }

  failed(endpoint: EndpointSnapshot, job: Job, gone: boolean, now: number): void {
    const { uid, profile, enabledRevision: revision } = endpoint;
    const before = this.of(endpoint);
    if (before?.disabled || job.revision < revision) return;
    const run = afterFailure(before, job.progress, now);
    const disabled = gone || shouldDisable(run, profile, now);
    const paused = before?.paused === true || shouldPause(run, profile);
    const health = { ...run, workspace: job.delivery.workspace, revision, paused, disabled };
    this.set(uid, health);
    if (disabled) this.announce(uid, health, gone ? 'gone' : 'failing');
    else if (paused && !before?.paused) void this.announcePause(uid, health);
  }

  /** Forgets endpoints that have since been deleted, turned off or turned on again. */
  async prune(directory: Directory): Promise<void> {
    for (const [uid, health] of this.entries) {
      const endpoint = (await directory.load(health.workspace))?.endpoints.get(uid);
      const current = endpoint?.active === true && this.of(endpoint) !== undefined;
      if (!current && this.entries.get(uid) === health) this.set(uid, undefined);
    }
  }

  /** The facts go first, so that state never says "disabled" with nothing to tell Postgres. */
  save(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    const changed = [...this.unsaved].map((uid) => [String(uid), this.entries.get(uid)] as const);
    this.unsaved.clear();
    const write = async (): Promise<void> => {
      await this.facts.flushed();
      await Promise.all(
        changed.map(([key, health]) =>
          health ? this.table.put(key, health) : this.table.delete(key),
        ),
      );
    };
    // A write fails only with the lease.
    return (this.saving = this.saving.then(write).catch(() => undefined));
  }

  private set(uid: EndpointUid, health: EndpointHealth | undefined): void {
    if (health) this.entries.set(uid, health);
    else this.entries.delete(uid);
    this.unsaved.add(uid);
    this.timer ??= setTimeout(() => void this.save(), SAVE_DELAY_MS);
  }

  /** Here the state goes first, so that any owner knows to announce the end of the pause. */
  private async announcePause(uid: EndpointUid, health: EndpointHealth): Promise<void> {
    await this.save();
    if (this.entries.get(uid)?.paused) this.announce(uid, health, 'paused');
  }

  private announce(
    endpoint: EndpointUid,
    { workspace, revision }: EndpointHealth,
    change: EndpointUpdate['change'],
  ): void {
    void this.facts.recordEndpoint({ workspace, endpoint, change, revision, at: Date.now() });
  }
}
