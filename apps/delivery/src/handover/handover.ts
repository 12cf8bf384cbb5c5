import { type Clock, sleep, type Timer } from '@hookjet/clock';
import type { Lane } from '../scheduling/lane';
import type { DrainNotices } from './drain-notices';
import type { Ownership } from './ownership';

/** Most attempts end within this, and their endpoints then change owner with the partition. */
const GRACE_MS = 250;
/** The part of a stop that is kept for recording attempts that had to be cut off. */
const RECORDING_MS = 2000;
/** How long after its timeout an attempt may still be recorded, if the broker is slow. */
const LATE_MS = 4000;
/** How far the next owner's clock may be ahead of ours. */
const CLOCK_SKEW_MS = 2000;
const LOOK_EVERY_MS = 10;

interface Dependencies {
  readonly clock: Clock;
  readonly ownership: Ownership;
  readonly notices: DrainNotices;
  readonly stopTimeout: number;
  /** Resolves once the facts and the state that have been written so far are stored. */
  readonly flush: () => Promise<unknown>;
}

/**
 * Hands a partition on without repeating a request, and without making it wait for its slowest
 * endpoint. Endpoints that still have an attempt open stay with this owner until it has ended.
 */
export class Handover {
  private draining: readonly Lane[] = [];
  /** By the monotonic clock: nothing is waited for after this. */
  private readonly deadline: number;
  private readonly cutOff: Timer;
  private noticeUntil = 0;

  constructor(
    private readonly lanes: readonly Lane[],
    private readonly uses: Dependencies,
  ) {
    const { clock, ownership, stopTimeout } = uses;
    const cutOffIn = Math.max(0, stopTimeout - RECORDING_MS);
    this.deadline = clock.monotonic() + cutOffIn + RECORDING_MS;
    this.cutOff = clock.after(cutOffIn, () => {
      if (ownership.valid()) for (const { attempts } of lanes) attempts.interrupt();
    });
  }

  /** For lanes that have been stopped. Resolves once the lease may be released. */
  async leave(
    closeConsumers: () => Promise<unknown>,
    saveProgress: () => Promise<unknown>,
  ): Promise<void> {
    const { lanes } = this;
    const { clock, ownership } = this.uses;
    const owesNoAck = (): boolean => lanes.every(({ owesAck }) => !owesAck);
    await this.waitFor(owesNoAck, clock.monotonic() + GRACE_MS);
    if (ownership.valid()) for (const { attempts } of lanes) attempts.detach();
    await this.waitFor(owesNoAck);
    await closeConsumers();

    const busy = lanes.filter(({ recorder }) => !recorder.isEmpty);
    await this.complete(Promise.all([this.uses.flush(), saveProgress()]));
    if (busy.length > 0) await this.keep(busy);
  }

  /** Resolves once the attempts that outlasted the lease have been recorded, or cut off. */
  async drain(): Promise<void> {
    const hasEnded = ({ recorder }: Lane): boolean => recorder.isEmpty;
    while (this.draining.length > 0 && (await this.waitFor(() => this.draining.some(hasEnded)))) {
      const left = this.draining.filter((lane) => !hasEnded(lane));
      if (!(await this.complete(this.uses.flush())) || !(await this.post(left))) break;
    }
    this.cutOff.cancel();
    this.uses.ownership.end();
  }

  private async keep(busy: readonly Lane[]): Promise<void> {
    const { clock, ownership } = this.uses;
    const longest = busy.reduce(
      (most, { attempts }) => Math.max(most, attempts.endBy - clock.now()),
      0,
    );
    const until = Math.min(this.deadline, clock.monotonic() + longest + LATE_MS);
    this.noticeUntil = clock.now() + (until - clock.monotonic()) + CLOCK_SKEW_MS;
    if (await this.post(busy)) ownership.extendUntil(until);
  }

  private post(lanes: readonly Lane[]): Promise<boolean> {
    this.draining = lanes;
    const endpoints = lanes.map(({ address }) => address.endpoint);
    return this.complete(this.uses.notices.post(endpoints, this.noticeUntil));
  }

  /** Whether the write was stored while there was still time. */
  private complete(write: Promise<unknown>): Promise<boolean> {
    let stored = false;
    // It fails only when ownership has ended, which also ends the wait.
    write.then(
      () => (stored = true),
      () => undefined,
    );
    return this.waitFor(() => stored);
  }

  private async waitFor(condition: () => boolean, until = Infinity): Promise<boolean> {
    const { clock, ownership } = this.uses;
    while (!condition()) {
      if (!ownership.valid() || clock.monotonic() >= Math.min(until, this.deadline)) return false;
      await sleep(clock, LOOK_EVERY_MS);
    }
    return true;
  }
}
