import type { State } from '@hookjet/broker';
import type { Clock, Timer } from '@hookjet/clock';
import type { EndpointSnapshot } from '@hookjet/directory';
import {
  afterFailure,
  BACK_OFF_TABLE,
  type BackOff,
  backOffAfter,
  endOfBackOff,
  type Health,
  type NextStep,
  shouldDisable,
  shouldPause,
  shouldWarn,
} from '@hookjet/policy';
import type {
  EndpointUid,
  EndpointUpdate,
  PendingDelivery,
  Warning,
  WorkspaceUid,
} from '@hookjet/records';
import type { Answer } from '@hookjet/sender';
import type { WorkspaceSettings } from '../ports';
import type { HealthState } from '../rules/decisions';
import type { FactWriter } from './fact-writer';
import { SavedMap } from './saved-map';

/** An endpoint's run of failures, as STATE has it. */
interface Failures extends Health {
  readonly workspace: WorkspaceUid;
  /** The endpoint's `enabledRevision` when the failures began. Enabling it again forgets them. */
  readonly revision: number;
  readonly warned?: boolean;
  readonly paused?: boolean;
  readonly disabled?: boolean;
}

/** A crash forgets at most this much of a run of failures, and a busy run costs few writes. */
const SAVE_DELAY_MS = 500;
/** Most runs end after a failure or two, and would cost a write and a deletion. So they wait for longer. */
const BRIEF = { failures: 2, saveDelayMs: 10_000 };
/** An ended back-off stays until an attempt shows that the receiver is ready, or for this long. */
const BACK_OFF_KEPT_MS = 60_000;

const HEALTHY: HealthState = { paused: false, disabled: false, backOffUntil: 0 };

/** The runs of failures and the back-offs of a partition's endpoints. A healthy one has neither. */
export class EndpointHealth {
  private readonly failures: SavedMap<Failures>;
  private readonly backOffs: SavedMap<BackOff>;
  private readonly unsaved = new Set<EndpointUid>();
  private readonly brief = new Set<EndpointUid>();
  /** The runs that STATE may have. */
  private readonly stored = new Set<EndpointUid>();
  private readonly beingWarnedOf = new Set<EndpointUid>();
  private saving: Promise<void> = Promise.resolve();
  private timer?: Timer;
  private briefTimer?: Timer;

  constructor(
    state: State,
    private readonly facts: FactWriter,
    private readonly settings: WorkspaceSettings,
    private readonly clock: Clock,
  ) {
    this.failures = new SavedMap(state.table('health'));
    this.backOffs = new SavedMap(state.table(BACK_OFF_TABLE));
  }

  get pausedCount(): number {
    return [...this.failures.entries()].filter(([, run]) => run.paused && !run.disabled).length;
  }

  of(endpoint: EndpointSnapshot): HealthState {
    const run = this.failuresOf(endpoint);
    const backOffUntil = endOfBackOff(this.backOffs.get(endpoint.uid), endpoint);
    if (!run && backOffUntil === 0) return HEALTHY;
    return { paused: run?.paused === true, disabled: run?.disabled === true, backOffUntil };
  }

  failuresOf(endpoint: EndpointSnapshot): Failures | undefined {
    const run = this.failures.get(endpoint.uid);
    return run && run.revision >= endpoint.enabledRevision ? run : undefined;
  }

  /** `now` is the time that `next` was decided at. */
  learn(
    pending: PendingDelivery,
    endpoint: EndpointSnapshot,
    answer: Answer,
    next: NextStep,
    now: number,
  ): void {
    const { errorCode } = answer.outcome;
    if (errorCode === undefined) this.succeeded(endpoint);
    // An attempt that we cut off says nothing about the endpoint.
    else if (errorCode !== 'interrupted') this.failed(pending, endpoint, errorCode, next, now);
    this.reviewBackOff(pending, endpoint, answer, now);
  }

  async load(): Promise<void> {
    await Promise.all([this.failures.load(), this.backOffs.load()]);
    for (const [key] of this.failures.entries()) this.stored.add(Number(key) as EndpointUid);
  }

  async reload(endpoint: EndpointUid): Promise<void> {
    await Promise.all([this.failures.reload(endpoint), this.backOffs.reload(endpoint)]);
    if (this.failures.get(endpoint)) this.stored.add(endpoint);
  }

  async flush(): Promise<void> {
    await Promise.all([this.saveAllFailures(), this.backOffs.flushed()]);
  }

  /** Forgets ended back-offs, and endpoints that have been deleted, turned off or turned on again. */
  async prune(): Promise<void> {
    for (const [uid, { until }] of this.backOffs.entries()) {
      if (this.clock.now() - until > BACK_OFF_KEPT_MS) void this.backOffs.put(uid, undefined);
    }
    for (const [key, run] of this.failures.entries()) {
      const uid = Number(key) as EndpointUid;
      const endpoint = (await this.settings.load(run.workspace, run.revision))?.endpoints.get(uid);
      const isCurrent = endpoint?.active === true && this.failuresOf(endpoint) !== undefined;
      if (!isCurrent && this.failures.get(uid) === run) this.setFailures(uid, undefined);
    }
  }

  private succeeded(endpoint: EndpointSnapshot): void {
    const run = this.failuresOf(endpoint);
    if (!run || run.disabled) return;
    if (run.paused) this.announce(endpoint.uid, run, 'resumed');
    this.setFailures(endpoint.uid, undefined);
    // If a crash brought this run back, nobody would be warned of the next.
    if (run.warned) void this.saveFailures();
  }

  private failed(
    pending: PendingDelivery,
    endpoint: EndpointSnapshot,
    errorCode: string,
    next: NextStep,
    now: number,
  ): void {
    const { uid, profile, enabledRevision: revision } = endpoint;
    const before = this.failuresOf(endpoint);
    if (before?.disabled || pending.revision < revision) return;
    const isGone = next.kind === 'dead' && next.reason === 'gone';
    const health = afterFailure(before, pending.progress, now);
    // Time spent suspended is not time spent failing.
    const timed = {
      ...health,
      firstFailureAt: Math.max(health.firstFailureAt, endpoint.resumedAt),
    };
    const disabled = isGone || shouldDisable(timed, profile, now);
    const paused = before?.paused === true || shouldPause(health, profile);
    const { workspace } = pending.delivery;
    const run = { ...health, workspace, revision, warned: before?.warned, paused, disabled };
    this.setFailures(uid, run);
    if (disabled) this.announce(uid, run, isGone ? 'gone' : 'failing');
    else if (paused && !before?.paused) void this.announcePause(uid, run);
    if (!disabled && !run.warned && shouldWarn(timed, profile, now)) {
      void this.warn(uid, run, errorCode);
    }
  }

  private reviewBackOff(
    { delivery }: PendingDelivery,
    endpoint: EndpointSnapshot,
    { attempt: { startedAt }, outcome }: Answer,
    now: number,
  ): void {
    const before = this.backOffs.get(endpoint.uid);
    const after = backOffAfter(before, endpoint, { startedAt, outcome }, now);
    if (after === before) return;
    // The answer of a URL that the endpoint has left says nothing about its new one.
    const current = this.settings.peek(delivery.workspace)?.endpoints.get(endpoint.uid) ?? endpoint;
    if (current.url === endpoint.url) void this.backOffs.put(endpoint.uid, after);
  }

  private setFailures(uid: EndpointUid, run: Failures | undefined): void {
    this.failures.set(uid, run);
    const isBrief = !run || (run.failures <= BRIEF.failures && !run.paused && !run.disabled);
    if (isBrief && !this.stored.has(uid)) {
      this.brief.add(uid);
      this.briefTimer ??= this.clock.after(BRIEF.saveDelayMs, () => void this.saveAllFailures());
    } else {
      this.markUnsaved(uid);
      this.timer ??= this.clock.after(SAVE_DELAY_MS, () => void this.saveFailures());
    }
  }

  private markUnsaved(uid: EndpointUid): void {
    this.unsaved.add(uid);
    this.stored.add(uid);
  }

  private saveAllFailures(): Promise<void> {
    this.briefTimer?.cancel();
    this.briefTimer = undefined;
    for (const uid of this.brief) if (this.failures.get(uid)) this.markUnsaved(uid);
    this.brief.clear();
    return this.saveFailures();
  }

  /** The facts go first, so that STATE never says "disabled" with nothing to tell Postgres. */
  private saveFailures(): Promise<void> {
    this.timer?.cancel();
    this.timer = undefined;
    const write = async (): Promise<void> => {
      const changed = [...this.unsaved].map((uid) => [uid, this.failures.get(uid)] as const);
      this.unsaved.clear();
      for (const [uid, run] of changed) if (!run) this.stored.delete(uid);
      await this.facts.flushed();
      for (const [uid, run] of changed) void this.failures.save(uid, run);
      await this.failures.flushed();
    };
    return (this.saving = this.saving.then(write));
  }

  /** Here STATE goes first, so that any owner knows to announce the end of the pause. */
  private async announcePause(uid: EndpointUid, run: Failures): Promise<void> {
    await this.saveFailures();
    if (this.failures.get(uid)?.paused) this.announce(uid, run, 'paused');
  }

  /**
   * STATE has the run before the fact goes, and says `warned` only after it. So a crash may repeat
   * the fact, but with the same `since`, by which the log knows the repeat.
   */
  private async warn(uid: EndpointUid, run: Failures, errorCode: string): Promise<void> {
    if (this.beingWarnedOf.has(uid)) return;
    this.beingWarnedOf.add(uid);
    this.markUnsaved(uid);
    await this.saveFailures();
    this.beingWarnedOf.delete(uid);
    const { firstFailureAt: since, failures } = run;
    this.announce(uid, run, 'warned', { since, failures, errorCode });
    const latest = this.failures.get(uid);
    if (latest?.firstFailureAt === since) this.setFailures(uid, { ...latest, warned: true });
  }

  private announce(
    endpoint: EndpointUid,
    { workspace, revision }: Failures,
    change: EndpointUpdate['change'],
    warning?: Warning,
  ): void {
    const at = this.clock.now();
    void this.facts.recordEndpoint({ workspace, endpoint, change, revision, at, warning });
  }
}
