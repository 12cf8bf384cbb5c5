import { setTimeout as sleep } from 'node:timers/promises';
import { Broker } from '@hookjet/broker';
import { Arrivals, EarlierEvents, type HaveArrived } from '@hookjet/delivery-log';
import { Refusal } from '@hookjet/payload';
import type { WorkspaceUid } from '@hookjet/records';
import { Settings } from '@hookjet/settings';
import { Database } from '@hookjet/storage';
import { Faults } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import { type Candidate, decide } from './forwarded';

/** The broker's clock is not ours, and time passes between this check and the write. */
const TRUSTED_PART_OF_WINDOW = 0.75;
const PATIENCE_MS = 1000;
const POLL_MS = 25;

const LOG_IS_BEHIND = new Refusal(
  'DATABASE_UNAVAILABLE',
  'The message is older than the ids that the broker remembers, and the log cannot yet say if it was accepted',
);

/** The broker has forgotten what was stored if a crash is followed by a long stop, or by a restore. */
@Injectable()
export class OldRepeats {
  /** It outlasts a call, so that a log that is always a little behind still gets there. */
  private watch?: { readonly since: number; readonly haveArrived: HaveArrived };

  constructor(
    private readonly settings: Settings,
    private readonly broker: Broker,
    private readonly database: Database,
    private readonly arrivals: Arrivals,
    private readonly earlier: EarlierEvents,
    private readonly faults: Faults,
  ) {}

  /** Decides the events that the log has. Where it cannot say, the whole workspace waits. */
  async find(candidates: readonly Candidate[]): Promise<void> {
    const trustedMs = this.settings.idempotencyWindow * TRUSTED_PART_OF_WINDOW;
    const forgottenBefore = Math.max(Date.now() - trustedMs, this.broker.idsKnownSince);
    const old = candidates.filter(
      ({ forwarded }) => forwarded.message.publishedAt < forgottenBefore,
    );
    if (old.length === 0) return;
    const workspaces = new Set(old.map(({ workspace }) => workspace.uid));
    try {
      if (await this.logCatchesUp([...workspaces], forgottenBefore)) {
        for (const { forwarded, id } of await this.earlier.among(old, forgottenBefore))
          forwarded.result = { id, duplicate: true };
        return;
      }
    } catch (error) {
      this.faults.report(error, 'Old messages wait to be looked up in the log');
    }
    const waiting = candidates.filter(({ workspace }) => workspaces.has(workspace.uid));
    decide(waiting, LOG_IS_BEHIND);
  }

  /** Another workspace's backlog can hold up the watch of all, so these have one of their own too. */
  private async logCatchesUp(workspaces: WorkspaceUid[], time: number): Promise<boolean> {
    if (!this.watch || this.watch.since < time)
      this.watch = { since: Date.now(), haveArrived: this.arrivals.watch(undefined) };
    const [all, these] = [this.watch.haveArrived, this.arrivals.watch(workspaces)];
    const deadline = Date.now() + PATIENCE_MS;
    while (this.database.available && Date.now() < deadline) {
      if ((await all()) || (await these())) return true;
      await sleep(POLL_MS);
    }
    return false;
  }
}
