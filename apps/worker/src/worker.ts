import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Broker, type Lease, type LeasedWork, Leases, WakeUps } from '@hookjet/broker';
import { Pairing } from '@hookjet/directory';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { JobRunner } from './jobs/job-runner';
import { Disabler } from './notices/disabler';
import { Mailer } from './notices/mailer';
import { OperationalEvents } from './notices/operational-events';
import { Backfiller } from './projection/backfiller';
import { Projector } from './projection/projector';
import { Rollups } from './projection/rollups';
import { DroppedDeliveries } from './recovery/dropped-deliveries';
import { LostDeliveries } from './recovery/lost-deliveries';
import { ExpireHistory } from './retention/expire-history';
import { Retention } from './retention/retention';
import { Scrubbing } from './scrubbing/scrubbing';
import type { BackgroundTask } from './tasks/background-task';

/** Every step can be cut short and done again, so a slow one does not hold up a handover. */
const STOP_MS = 3000;

const promptly = async (stopping: Promise<unknown>): Promise<void> => {
  await Promise.race([stopping, sleep(STOP_MS, undefined, { ref: false })]);
};

/** Workers share out the partitions' logs. The other tasks all run in one of them. */
@Injectable()
export class Worker implements OnApplicationBootstrap {
  private readonly tasks: BackgroundTask[];

  constructor(
    private readonly broker: Broker,
    private readonly leases: Leases,
    private readonly pairing: Pairing,
    private readonly projector: Projector,
    wakeUps: WakeUps,
    retention: Retention,
    history: ExpireHistory,
    scrubbing: Scrubbing,
    jobs: JobRunner,
    disabler: Disabler,
    mailer: Mailer,
    events: OperationalEvents,
    lost: LostDeliveries,
    dropped: DroppedDeliveries,
    backfiller: Backfiller,
    rollups: Rollups,
  ) {
    this.tasks = [
      retention,
      history,
      scrubbing,
      jobs,
      disabler,
      mailer,
      events,
      lost,
      dropped,
      backfiller,
      rollups,
    ];
    wakeUps.on('notices', () => [disabler, mailer, events].forEach((task) => task.wake()));
    // NATS may have come back with other streams than the cursors were in.
    broker.onConnected(() => void projector.restart());
  }

  onApplicationBootstrap(): void {
    void this.projector.run(this.broker.closed);
    // A process is paired only once it has read the layout, so the number of partitions is known.
    this.pairing.whilePaired(() =>
      this.leases.hold('projector', this.broker.partitions, (partition) => this.project(partition)),
    );
    this.pairing.whilePaired(() =>
      this.leases.hold('tasks', 1, (_, lease) => this.runTasks(lease)),
    );
  }

  private project(partition: number): LeasedWork {
    this.projector.add(partition);
    return { stop: () => promptly(this.projector.remove(partition)) };
  }

  private runTasks(lease: Lease): LeasedWork {
    const stopping = new AbortController();
    setMaxListeners(0, stopping.signal);
    lease.signal.addEventListener('abort', () => stopping.abort());
    const running = Promise.all(this.tasks.map((task) => task.run(stopping.signal)));
    return {
      stop(): Promise<void> {
        stopping.abort();
        return promptly(running);
      },
    };
  }
}
