import { setImmediate } from 'node:timers/promises';

const TURN_MS = 20;

/** Lets long work for one request share the event loop: `if (turn.isOver) await turn.next()`. */
export class Turn {
  private endsAt = performance.now() + TURN_MS;

  get isOver(): boolean {
    return performance.now() > this.endsAt;
  }

  async next(): Promise<void> {
    await setImmediate();
    this.endsAt = performance.now() + TURN_MS;
  }
}
