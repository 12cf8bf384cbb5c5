import type { State } from '@hookjet/broker';
import type { EndpointUid, PendingDelivery, Progress } from '@hookjet/records';
import { SavedMap } from './saved-map';

/** A delivery's present run of retries. */
interface Run {
  readonly endpoint: EndpointUid;
  readonly progress: Progress;
  /** The queued message stays where it is, and this is its real progress. */
  readonly inPlace: boolean;
}

/** Long enough for a manual retry's own pack to be finished, and any quick repeat to arrive. */
const KEPT_FOR_MS = 60_000;

const keyOf = ({ delivery }: PendingDelivery): string => `${delivery.stamp}_${delivery.endpoint}`;

/**
 * The few deliveries whose queued message is out of date: an ordered endpoint's head, which is
 * retried in place, and those that a person retried, whose waiting retry must not be sent as well.
 */
export class RetryRuns {
  private readonly runs: SavedMap<Run>;

  constructor(state: State) {
    this.runs = new SavedMap(state.table('runs'));
  }

  /** The delivery's real progress, or nothing if a manual retry has taken this message's place. */
  progressOf(pending: PendingDelivery): Progress | undefined {
    const { progress, manual } = pending;
    const run = this.of(pending);
    if (!run) return progress;
    if (run.inPlace) return run.progress;
    if (!manual) return progress.runStartedAt < run.progress.runStartedAt ? undefined : progress;
    return { ...progress, attempt: Math.max(progress.attempt, run.progress.attempt) };
  }

  isInPlace(pending: PendingDelivery): boolean {
    return this.of(pending)?.inPlace === true;
  }

  /** Whether a person has asked for this attempt at the head of an ordered queue. */
  isHastened(pending: PendingDelivery): boolean {
    return pending.progress.step === 0 && this.isInPlace(pending);
  }

  /** A manual attempt is starting. */
  supersede(manual: PendingDelivery): void {
    void this.displace(manual, manual.progress.attempt + 1);
  }

  /** A manual retry takes the place of any earlier one. `attempt` is the next number that is free. */
  displace(manual: PendingDelivery, attempt = manual.progress.attempt): Promise<void> {
    const { runStartedAt } = manual.progress;
    const latest = Math.max(runStartedAt, this.of(manual)?.progress.runStartedAt ?? 0);
    return this.put(manual, { attempt, runStartedAt: latest, step: 0 }, false);
  }

  retryInPlace(pending: PendingDelivery, progress: Progress): void {
    void this.put(pending, progress, true);
  }

  /** Makes the head of an ordered queue due now, with a fresh run of retries. */
  hasten(manual: PendingDelivery): Promise<void> {
    const attempt = this.of(manual)?.progress.attempt ?? manual.progress.attempt;
    return this.put(manual, { ...manual.progress, attempt }, true);
  }

  /**
   * If it was being retried at the head of an ordered queue, that is over. Its message must stay
   * until this is stored, or a next owner would leave a manual retry to a head that is gone.
   */
  forgetHead(pending: PendingDelivery): Promise<void> | undefined {
    return this.isInPlace(pending) ? this.runs.put(keyOf(pending), undefined) : undefined;
  }

  load(): Promise<void> {
    return this.runs.load();
  }

  reload(endpoints: ReadonlySet<EndpointUid>): Promise<void> {
    return this.runs.reloadWhere(({ endpoint }) => endpoints.has(endpoint));
  }

  flush(): Promise<void> {
    return this.runs.flushed();
  }

  /** With nothing queued for its endpoint, a run has no message left to correct. */
  prune(hasWork: (endpoint: EndpointUid) => boolean, now: number): void {
    for (const [key, { endpoint, progress }] of this.runs.entries()) {
      if (hasWork(endpoint) || now - progress.runStartedAt <= KEPT_FOR_MS) continue;
      void this.runs.put(key, undefined);
    }
  }

  private of(pending: PendingDelivery): Run | undefined {
    return this.runs.size === 0 ? undefined : this.runs.get(keyOf(pending));
  }

  private put(pending: PendingDelivery, progress: Progress, inPlace: boolean): Promise<void> {
    const { endpoint } = pending.delivery;
    return this.runs.put(keyOf(pending), { endpoint, progress, inPlace });
  }
}
