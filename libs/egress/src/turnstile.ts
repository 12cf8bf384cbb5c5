import type { WorkspaceUid } from '@hookjet/records';
import { Budget, Shares } from '@hookjet/shares';

/** Whose turns a request takes. The checks of URLs that are being saved all share one. */
export type Asker = WorkspaceUid | 'checks';

/**
 * Lets only so many tasks be newly under way, with a fair share of the places for each asker. One
 * that turns out to be slow gives up its place, and an asker's newest goes first, so a crowd of
 * slow tasks holds up a later one of its own for one `patience`, and another asker's not at all.
 */
export class Turnstile {
  private readonly shares: Shares<Asker>;
  private readonly waiting = new Map<Asker, (() => Promise<unknown>)[]>();

  /** An asker that is alone gets half of `places`. */
  constructor(
    places: number,
    private readonly patience: number,
  ) {
    this.shares = new Shares(new Budget({ limit: places, soon: queueMicrotask }));
  }

  pass<Result>(asker: Asker, task: () => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      const tasks = this.waiting.get(asker) ?? [];
      tasks.push(() => task().then(resolve, reject));
      this.waiting.set(asker, tasks);
      void this.shares.of(asker).during(1, () => this.runNewest(asker));
    });
  }

  /** The tasks that are waiting never start. */
  close(): void {
    this.waiting.clear();
  }

  /** Resolves when the task has ended or turned out to be slow. */
  private async runNewest(asker: Asker): Promise<void> {
    const tasks = this.waiting.get(asker);
    const task = tasks?.pop();
    if (tasks?.length === 0) this.waiting.delete(asker);
    if (!task) return;
    let timer: NodeJS.Timeout | undefined;
    const slow = new Promise((resolve) => (timer = setTimeout(resolve, this.patience)));
    await Promise.race([task(), slow]);
    clearTimeout(timer);
  }
}
