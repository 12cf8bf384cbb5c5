import { statSync } from 'node:fs';
import { note } from '../terminal/output';
import { ProgressBar } from '../terminal/progress-bar';

const LARGE_FILE_BYTES = 1024 * 1024;

/** A bar on standard error, for a large file at a terminal. */
export class Progress {
  private readonly bar: ProgressBar | undefined;

  constructor(file: string) {
    const size = file === '-' ? 0 : (statSync(file, { throwIfNoEntry: false })?.size ?? 0);
    if (size <= LARGE_FILE_BYTES || !process.stderr.isTTY) return;
    const format = '{bar} {percentage}%  {events} events  {eta_formatted} left';
    this.bar = new ProgressBar(format, size, { events: 0 });
  }

  advance(bytes: number, events: number): void {
    this.bar?.advance(bytes, { events });
  }

  note(line: string): void {
    if (this.bar) this.bar.note(line);
    else note(line);
  }

  stop(): void {
    this.bar?.stop();
  }
}
