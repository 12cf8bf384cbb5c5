import { statSync } from 'node:fs';
import { Presets, SingleBar } from 'cli-progress';
import { note } from '../terminal/output';

const LARGE_FILE_BYTES = 1024 * 1024;

/** A bar on standard error, for a large file at a terminal. */
export class Progress {
  private readonly bar: SingleBar | undefined;

  constructor(file: string) {
    const size = file === '-' ? 0 : (statSync(file, { throwIfNoEntry: false })?.size ?? 0);
    if (size <= LARGE_FILE_BYTES || !process.stderr.isTTY) return;
    const format = '{bar} {percentage}%  {events} events  {eta_formatted} left';
    this.bar = new SingleBar(
      { format, clearOnComplete: true, linewrap: true },
      Presets.shades_classic,
    );
    this.bar.start(size, 0, { events: 0 });
  }

  advance(bytes: number, events: number): void {
    this.bar?.increment(bytes, { events });
  }

  /** A line that stays, above the bar. */
  note(line: string): void {
    if (this.bar) {
      process.stderr.clearLine(0);
      process.stderr.cursorTo(0);
    }
    note(line);
  }

  stop(): void {
    this.bar?.stop();
  }
}
