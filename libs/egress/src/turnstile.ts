/**
 * Lets only so many tasks be newly under way. One that turns out to be slow gives up its place, and
 * the newest waiter goes first, so a crowd of slow tasks holds up a later one for one `patience`.
 */
export class Turnstile {
  private readonly waiting: (() => void)[] = [];

  constructor(
    private places: number,
    private readonly patience: number,
  ) {}

  async pass<Result>(task: () => Promise<Result>): Promise<Result> {
    if (this.places > 0) this.places -= 1;
    else await new Promise<void>((resolve) => this.waiting.push(resolve));

    let hasPlace = true;
    const leave = (): void => {
      if (!hasPlace) return;
      hasPlace = false;
      clearTimeout(timer);
      const next = this.waiting.pop();
      if (next) next();
      else this.places += 1;
    };
    const timer = setTimeout(leave, this.patience);
    return task().finally(leave);
  }

  /** The tasks that are waiting never start. */
  close(): void {
    this.waiting.length = 0;
  }
}
