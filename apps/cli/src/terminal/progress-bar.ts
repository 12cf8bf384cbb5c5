import { Presets, SingleBar } from 'cli-progress';
import { note } from './output';

/** A bar on standard error, which must be a terminal. It leaves nothing behind. */
export class ProgressBar {
  private readonly bar: SingleBar;

  /** `figures` are what `format` names beside the library's own. */
  constructor(format: string, total: number, figures?: object) {
    this.bar = new SingleBar(
      { format, clearOnComplete: true, linewrap: true, forceRedraw: true },
      Presets.shades_classic,
    );
    this.bar.start(total, 0, figures);
  }

  advance(by: number, figures?: object): void {
    this.bar.increment(by, figures);
  }

  update(value: number, total: number): void {
    this.bar.setTotal(total);
    this.bar.update(value);
  }

  /** A line that stays, above the bar. */
  note(line: string): void {
    process.stderr.clearLine(0);
    process.stderr.cursorTo(0);
    note(line);
  }

  stop(): void {
    this.bar.stop();
  }
}
