import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { ObservedThread } from './observed-thread';

type Check = () => boolean | Promise<boolean>;

/** A check that hangs has failed; the probe's caller should still learn which one it was. */
const CHECK_TIMEOUT_MS = 2000;
/** Leaves a thread the time to name a check of its own that hangs. */
const THREAD_TIMEOUT_MS = CHECK_TIMEOUT_MS + 500;

/** What `/readyz` reports. */
@Injectable()
export class Readiness {
  private readonly checks: { name: string; check: Check }[] = [];
  private phase: 'starting' | 'running' | 'stopping' = 'starting';

  register(name: string, check: Check): void {
    this.checks.push({ name, check });
  }

  enter(phase: 'running' | 'stopping'): void {
    this.phase = phase;
  }

  /** The names of what is not ready, which is nothing when the process can do its work. */
  async missing(others: readonly ObservedThread[] = []): Promise<string[]> {
    if (this.phase !== 'running') return [this.phase];
    const failed = await Promise.all([
      ...this.checks.map(async ({ name, check }) => ((await passes(check)) ? [] : [name])),
      ...others.map((other) =>
        Promise.race([other.missing(), sleep(THREAD_TIMEOUT_MS, [other.name], { ref: false })]),
      ),
    ]);
    return [...new Set(failed.flat())];
  }
}

async function passes(check: Check): Promise<boolean> {
  try {
    return await Promise.race([check(), sleep(CHECK_TIMEOUT_MS, false, { ref: false })]);
  } catch {
    return false;
  }
}
