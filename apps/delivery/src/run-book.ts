import type { StateTable } from '@hookjet/broker';
import type { EndpointUid, Job, Progress } from '@hookjet/records';

export interface Run {
  readonly endpoint: EndpointUid;
  readonly progress: Progress;
  /** The queued message stays where it is, and this is its real progress. */
  readonly inPlace: boolean;
}

/** Long enough for a manual retry's own pack to be finished, and any quick repeat to arrive. */
const KEPT_FOR_MS = 60_000;

const keyOf = ({ delivery }: Job): string => `${delivery.stamp}_${delivery.endpoint}`;

/**
 * The few deliveries whose queued message is out of date: an ordered endpoint's head, which is
 * retried in place, and those that a person retried, whose waiting retry must not be sent as well.
 */
export class RunBook {
  private runs = new Map<string, Run>();

  constructor(private readonly table: StateTable<Run>) {}

  async load(): Promise<void> {
    this.runs = await this.table.load();
  }

  /** The job as it stands now, or nothing if a manual retry has replaced it. */
  current(job: Job): Job | undefined {
    const run = this.of(job);
    if (!run) return job;
    if (run.inPlace) return { ...job, progress: run.progress, manual: undefined };
    if (!job.manual) return job.progress.runStartedAt < run.progress.runStartedAt ? undefined : job;
    const attempt = Math.max(job.progress.attempt, run.progress.attempt);
    return { ...job, progress: { ...job.progress, attempt } };
  }

  isInPlace(job: Job): boolean {
    return this.of(job)?.inPlace === true;
  }

  /** Whether a person has asked for this attempt at the head of an ordered queue. */
  isHastened(job: Job): boolean {
    return job.progress.step === 0 && this.isInPlace(job);
  }

  /** A manual attempt is starting. */
  supersede(job: Job): Promise<void> {
    const { attempt, runStartedAt } = job.progress;
    const latest = Math.max(runStartedAt, this.of(job)?.progress.runStartedAt ?? 0);
    return this.put(job, { attempt: attempt + 1, runStartedAt: latest, step: 0 }, false);
  }

  retryInPlace(job: Job, progress: Progress): Promise<void> {
    return this.put(job, progress, true);
  }

  /** Makes the head of an ordered queue due now, with a fresh run of retries. */
  hasten(manual: Job): Promise<void> {
    const attempt = this.of(manual)?.progress.attempt ?? manual.progress.attempt;
    return this.put(manual, { ...manual.progress, attempt }, true);
  }

  /** The job has left the head of its queue. */
  leavePlace(job: Job): void {
    if (this.isInPlace(job)) this.remove(keyOf(job));
  }

  /** With nothing queued for its endpoint, a run has no message left to correct. */
  prune(hasWork: (endpoint: EndpointUid) => boolean): void {
    for (const [key, { endpoint, progress }] of this.runs) {
      if (!hasWork(endpoint) && Date.now() - progress.runStartedAt > KEPT_FOR_MS) this.remove(key);
    }
  }

  private of(job: Job): Run | undefined {
    return this.runs.size === 0 ? undefined : this.runs.get(keyOf(job));
  }

  private put(job: Job, progress: Progress, inPlace: boolean): Promise<void> {
    const run = { endpoint: job.delivery.endpoint, progress, inPlace };
    this.runs.set(keyOf(job), run);
    return this.table.put(keyOf(job), run);
  }

  private remove(key: string): void {
    this.runs.delete(key);
    // It fails only with the lease, and the next owner prunes it.
    this.table.delete(key).catch(() => undefined);
  }
}
