import type { DispatchStream } from '@hookjet/broker';
import type { Clock } from '@hookjet/clock';

/** After an answer that a shared pack is still on its way. */
const ASK_AGAIN_MS = 1000;

/**
 * How far the shared subject has been opened. A workspace that has just turned heavy may have earlier
 * deliveries there, so a pack of its own waits for every shared pack that was stored before it.
 */
export class SharedProgress {
  private openedThrough = 0;
  /** No shared pack before this is unopened. */
  private clearBefore = 0;
  private askAt = 0;
  private isWaitedFor = false;

  constructor(
    private readonly dispatch: Pick<DispatchStream, 'nextShared'>,
    private readonly clock: Clock,
    private readonly onProgress: () => void,
  ) {}

  opened(sequence: number): void {
    this.openedThrough = Math.max(this.openedThrough, sequence);
    if (this.askAt < Infinity) this.askAt = 0;
    this.announce();
  }

  /** `atHand` is the shared pack that is next, if one has arrived. */
  hasPassed(sequence: number, atHand: number | undefined): boolean {
    if (sequence < Math.max(this.openedThrough, this.clearBefore, atHand ?? 0)) return true;
    this.isWaitedFor = true;
    if (atHand === undefined && this.clock.now() >= this.askAt) this.ask(sequence);
    return false;
  }

  private ask(sequence: number): void {
    const after = this.openedThrough;
    this.askAt = Infinity;
    this.dispatch.nextShared(after).then(
      (next) => {
        const isOnItsWay = next < sequence && after === this.openedThrough;
        this.askAt = isOnItsWay ? this.clock.now() + ASK_AGAIN_MS : 0;
        this.clearBefore = Math.max(this.clearBefore, next);
        this.announce();
      },
      // It fails only with the lease.
      () => undefined,
    );
  }

  private announce(): void {
    if (!this.isWaitedFor) return;
    this.isWaitedFor = false;
    this.clock.soon(this.onProgress);
  }
}
