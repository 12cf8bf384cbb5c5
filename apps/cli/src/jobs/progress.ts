import { note } from '../terminal/output';
import { ProgressBar } from '../terminal/progress-bar';
import { amount, type Job, UNITS } from './job';

const LINE_EVERY_MS = 2000;

export const sumOf = (jobs: readonly Job[], figure: (job: Job) => unknown): number =>
  jobs.reduce((sum, job) => sum + Number(figure(job) ?? 0), 0);

/** How far some jobs of one kind have come: a bar at a terminal, and elsewhere a line now and then. */
export class JobProgress {
  private bar?: ProgressBar;
  private last = { line: '', at: 0 };

  show(jobs: readonly Job[]): void {
    const kind = jobs[0]?.kind;
    if (!kind) return;
    const [done, total] = [sumOf(jobs, (job) => job.done), sumOf(jobs, (job) => job.total)];
    if (process.stderr.isTTY) {
      this.bar ??= new ProgressBar(`{bar} {value} of {total} ${UNITS[kind][1]}`, total);
      return this.bar.update(done, total);
    }
    const line = `${done} of ${amount(total, kind)}`;
    if (line === this.last.line || Date.now() - this.last.at < LINE_EVERY_MS) return;
    this.last = { line, at: Date.now() };
    note(line);
  }

  note(line: string): void {
    if (this.bar) this.bar.note(line);
    else note(line);
  }

  stop(): void {
    this.bar?.stop();
  }
}
