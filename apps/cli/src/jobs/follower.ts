import { setTimeout as sleep } from 'node:timers/promises';
import { type ApiClient, Refused, Unanswered } from '../client/api-client';
import { Failure } from '../failure';
import { note } from '../terminal/output';
import { commandFor, type Job, readJob } from './job';
import { JobProgress } from './progress';

const POLL_MS = { first: 100, longest: 1000 };
/** Long enough for the API to be restarted or upgraded. */
const OUTAGE_MS = 120_000;
const INTERRUPTED = 130;

const isOutage = (error: unknown): error is Failure =>
  error instanceof Unanswered ||
  (error instanceof Refused && (error.status >= 500 || error.status === 429));

/** Watches jobs. Whatever ends the watching early, it says that they go on. */
export class Follower {
  /** As they were last seen. */
  readonly jobs: Job[] = [];
  /** What else to say then. */
  remark?: string;
  private readonly progress = new JobProgress();

  private constructor(private readonly api: ApiClient) {}

  static async during(api: ApiClient, work: (follower: Follower) => Promise<void>): Promise<Job[]> {
    const follower = new Follower(api);
    const interrupt = (): void => {
      if (process.stderr.isTTY) follower.progress.note('');
      follower.leave();
      process.stderr.write('', () => process.exit(INTERRUPTED));
    };
    process.once('SIGINT', interrupt);
    try {
      await work(follower);
      follower.progress.stop();
      return follower.jobs;
    } catch (error) {
      follower.leave();
      throw error;
    } finally {
      process.off('SIGINT', interrupt);
    }
  }

  note(line: string): void {
    this.progress.note(line);
  }

  /** Resolves once no more than so many are still running. */
  async waitUntilRunning(most: number): Promise<void> {
    let pause = POLL_MS.first;
    while (this.running().length > most) {
      this.progress.show(this.jobs);
      await sleep(pause);
      pause = Math.min(1.2 * pause, POLL_MS.longest);
      for (const job of this.running()) this.jobs[this.jobs.indexOf(job)] = await this.read(job);
    }
  }

  private running(): Job[] {
    return this.jobs.filter(({ state }) => state === 'running');
  }

  private async read(job: Job): Promise<Job> {
    const deadline = Date.now() + OUTAGE_MS;
    for (let tries = 0; ; tries++) {
      try {
        return await readJob(this.api, job);
      } catch (error) {
        if (!isOutage(error) || Date.now() > deadline) throw error;
        if (tries === 0) this.note(`${error.message}. Trying again`);
        await sleep(POLL_MS.longest);
      }
    }
  }

  private leave(): void {
    this.progress.stop();
    for (const job of this.running()) {
      note(`The job ${job.id} goes on.`);
      note(`  To follow it:  ${commandFor('show', job)} --wait`);
      note(`  To cancel it:  ${commandFor('cancel', job)}`);
    }
    if (this.remark) note(this.remark);
  }
}
