import { setTimeout as sleep } from 'node:timers/promises';
import { type Lease, type LeasedWork, Leases, WakeUps } from '@hookjet/broker';
import { Directory, Pairing } from '@hookjet/directory';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Disabler } from './notices/disabler';
import { Mailer } from './notices/mailer';
import { OperationalEvents } from './notices/operational-events';
import { Projector } from './projection/projector';
import { DroppedDeliveries } from './recovery/dropped-deliveries';
import { LostDeliveries } from './recovery/lost-deliveries';
import { RecoveryRunner } from './recovery/recovery-runner';
import { Retention } from './retention/retention';
import type { BackgroundTask } from './tasks/background-task';

/** Every step can be cut short and done again, so a slow one does not hold up a handover. */
const STOP_MS = 3000;

/** Runs the background tasks in the one worker that holds the lease. */
@Injectable()
export class Worker implements OnApplicationBootstrap {
  private readonly tasks: BackgroundTask[];

  constructor(
    private readonly leases: Leases,
    private readonly pairing: Pairing,
    directory: Directory,
    wakeUps: WakeUps,
    projector: Projector,
    retention: Retention,
    recovery: RecoveryRunner,
    disabler: Disabler,
    mailer: Mailer,
    events: OperationalEvents,
    lost: LostDeliveries,
    dropped: DroppedDeliveries,
  ) {
    this.tasks = [projector, retention, recovery, disabler, mailer, events, lost, dropped];
    const wakeNotices = (): void => [disabler, mailer, events].forEach((task) => task.wake());
    wakeUps.on('notices', wakeNotices);
    // A change of settings may have brought a notice.
    directory.onChange(wakeNotices);
  }

  onApplicationBootstrap(): void {
    this.pairing.whilePaired(() =>
      this.leases.hold('projector', 1, (_slot, lease) => this.start(lease)),
    );
  }

  private start(lease: Lease): LeasedWork {
    const stopping = new AbortController();
    lease.signal.addEventListener('abort', () => stopping.abort());
    const running = Promise.all(this.tasks.map((task) => task.run(stopping.signal)));
    return {
      async stop(): Promise<void> {
        stopping.abort();
        await Promise.race([running, sleep(STOP_MS, undefined, { ref: false })]);
      },
    };
  }
}
