interface Line {
  working: number;
  readonly waiting: (() => void)[];
}

/** A semaphore for each holder: a few of its calls work at once, and the rest wait in order. */
export class Semaphores<Holder> {
  private readonly lines = new Map<Holder, Line>();

  constructor(private readonly atOnce: number) {}

  waitingOf(holder: Holder): number {
    return this.lines.get(holder)?.waiting.length ?? 0;
  }

  /** Resolves to the function that ends the turn. Calling that again does nothing. */
  async take(holder: Holder): Promise<() => void> {
    const line = this.lines.get(holder) ?? { working: 0, waiting: [] };
    this.lines.set(holder, line);
    if (line.working < this.atOnce) line.working++;
    else await new Promise<void>((resolve) => line.waiting.push(resolve));

    let isOver = false;
    return () => {
      if (isOver) return;
      isOver = true;
      const next = line.waiting.shift();
      if (next) next();
      else if (--line.working === 0) this.lines.delete(holder);
    };
  }

  async during<Result>(holder: Holder, work: () => Promise<Result>): Promise<Result> {
    const end = await this.take(holder);
    try {
      return await work();
    } finally {
      end();
    }
  }
}
