import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { type Lease, type LeasedWork, Leases } from '@hookjet/broker';
import { Pairing } from '@hookjet/directory';
import { Disabler } from '../notices/disabler';
import { Mailer } from '../notices/mailer';
import { OperationalEvents } from '../notices/operational-events';
import { Projector } from '../projection/projector';
import { RecoveryRunner } from '../resend/recovery-runner';
import { StrayDeliveries } from '../resend/stray-deliveries';
import { Retention } from '../retention/retention';
import type { Chore } from './chore';
import { LostDeliveries } from './lost-deliveries';

/** Every step can be cut short and done again, so a slow one does not hold up a handover. */
const STOP_MS = 3000;

/** Runs the log's background work on the one API replica that holds the projector's lease. */
@Injectable()
export class LogKeeper implements OnApplicationBootstrap {
  private readonly chores: Chore[];

  constructor(
    private readonly leases: Leases,
    private readonly pairing: Pairing,
    projector: Projector,
    retention: Retention,
    recovery: RecoveryRunner,
    disabler: Disabler,
    mailer: Mailer,
    events: OperationalEvents,
    lost: LostDeliveries,
    strays: StrayDeliveries,
  ) {
    this.chores = [projector, retention, recovery, disabler, mailer, events, lost, strays];
    projector.onWritten = ({ endpointUpdates, newlyDead }): void => {
      if (endpointUpdates.length) disabler.wake();
      if (endpointUpdates.length || newlyDead.length) events.wake();
    };
  }

  onApplicationBootstrap(): void {
    this.pairing.whilePaired(() =>
      this.leases.hold('projector', 1, (_slot, lease) => this.start(lease)),
    );
  }

  private start(lease: Lease): LeasedWork {
    const stopping = new AbortController();
    lease.signal.addEventListener('abort', () => stopping.abort());
    const running = Promise.all(this.chores.map((chore) => chore.run(stopping.signal)));
    return {
      async stop(): Promise<void> {
        stopping.abort();
        await Promise.race([running, sleep(STOP_MS, undefined, { ref: false })]);
      },
    };
  }
}
