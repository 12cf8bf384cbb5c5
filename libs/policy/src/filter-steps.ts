/** A step takes about 50 ns. They are counted and never timed, so that a simulation repeats. */
const STEPS_PER_TURN = 20_000;

/** Work that yields after each turn, so that its caller can let other work run. */
export type Work<Result> = Generator<void, Result>;

/** What is left of one evaluation's turn. */
export class Steps {
  private left = STEPS_PER_TURN;

  spend(count: number): void {
    this.left -= count;
  }

  /** Spends `count`. If that ends the turn, the next begins, and the caller must yield. */
  endTurn(count = 1): boolean {
    if ((this.left -= count) > 0) return false;
    this.left = STEPS_PER_TURN;
    return true;
  }
}

/** Runs work without a pause, which is only for data that is known to be small. */
export function atOnce<Result>(work: Work<Result>): Result {
  for (;;) {
    const turn = work.next();
    if (turn.done) return turn.value;
  }
}
