import { setTimeout as sleep } from 'node:timers/promises';
import { Broker, BrokerUnavailable, Dispatch, WorkScan } from '@hookjet/broker';
import {
  CatchUp,
  nextAttemptOf,
  packOf,
  UnfinishedDeliveries,
  WaitingDeliveries,
} from '@hookjet/delivery-log';
import { Directory } from '@hookjet/directory';
import type { Stamp } from '@hookjet/records';
import { Database } from '@hookjet/storage';
import { Log } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import type { Backlog } from './audit-plan';
import { Pace } from './pace';
import { Sightings } from './sightings';

/** A pack can be in the log while its write to DISPATCH is still being repeated. These outlast that. */
const FURTHER_LOOKS = 2;
const BETWEEN_LOOKS_MS = 5000;
/** When this many are in doubt, they are dealt with before more are listed. */
const MOST_SUSPECTS = 5000;

/** For each endpoint, the deliveries in doubt, with their versions in the log when the doubt began. */
type Suspects = Map<Backlog, Map<Stamp, string>>;

/**
 * An audit compares some endpoints' unfinished deliveries with the messages that wait for them.
 * A message goes only once its successor or its outcome is stored. So a delivery that a whole look
 * did not see, and of which the log has no news after catching up, is in no stream.
 */
@Injectable()
export class Audits {
  private readonly pace = new Pace();

  constructor(
    private readonly database: Database,
    private readonly broker: Broker,
    private readonly dispatch: Dispatch,
    private readonly catchUp: CatchUp,
    private readonly waiting: WaitingDeliveries,
    private readonly unfinished: UnfinishedDeliveries,
    private readonly directory: Directory,
    private readonly log: Log,
  ) {}

  /** The backlogs are all in one partition. */
  async run(backlogs: readonly Backlog[], before: Stamp, signal: AbortSignal): Promise<void> {
    if (!backlogs[0]) return;
    const afterRead = (bytes: number): Promise<void> => this.pace.afterRead(bytes, signal);
    const scan = new WorkScan(this.broker, backlogs[0].partition, afterRead);
    const sightings = new Sightings(scan, backlogs, before);
    await sightings.look(backlogs);

    const suspects: Suspects = new Map();
    let count = 0;
    for (const backlog of backlogs) {
      const { endpoint } = backlog;
      for await (const stamps of this.waiting.stamps(endpoint, before)) {
        await this.pace.afterQuery(stamps.length, signal);
        const unseen = stamps.filter((stamp) => sightings.lacks(endpoint, stamp));
        if (unseen.length === 0) continue;
        const versions = await this.waiting.versions(endpoint, unseen);
        suspects.set(backlog, new Map([...(suspects.get(backlog) ?? []), ...versions]));
        if ((count += versions.size) < MOST_SUSPECTS) continue;
        await this.settle(suspects, sightings, signal);
        count = 0;
      }
    }
    await this.settle(suspects, sightings, signal);
  }

  /** Clears or sends every suspect. */
  private async settle(
    suspects: Suspects,
    sightings: Sightings,
    signal: AbortSignal,
  ): Promise<void> {
    for (let looks = 0; looks < FURTHER_LOOKS && suspects.size > 0; looks++) {
      await sleep(BETWEEN_LOOKS_MS, undefined, { signal });
      await sightings.look([...suspects.keys()]);
      await this.clearAccountedFor(suspects, sightings, signal);
    }
    for (const [backlog, versions] of suspects) {
      await this.sendAgain(backlog, [...versions.keys()], signal);
    }
    suspects.clear();
  }

  private async clearAccountedFor(
    suspects: Suspects,
    sightings: Sightings,
    signal: AbortSignal,
  ): Promise<void> {
    const [first] = suspects.keys();
    if (first) await this.catchUp.beforeDeciding(first.workspace, { whole: true });
    for (const [backlog, then] of suspects) {
      const unseen = [...then.keys()].filter((stamp) => sightings.lacks(backlog.endpoint, stamp));
      const now = await this.waiting.versions(backlog.endpoint, unseen);
      await this.pace.afterQuery(unseen.length, signal);
      const unchanged = [...now].filter(([stamp, version]) => then.get(stamp) === version);
      if (unchanged.length > 0) suspects.set(backlog, new Map(unchanged));
      else suspects.delete(backlog);
    }
  }

  private async sendAgain(backlog: Backlog, stamps: Stamp[], signal: AbortSignal): Promise<void> {
    const revision = await this.database.revisionOf(backlog.workspace);
    const workspace = await this.directory.load(backlog.workspace, revision);
    const endpoint = workspace?.endpoints.get(backlog.endpoint);
    if (!workspace || !endpoint) return;
    for (let left = stamps; left.length > 0;) {
      const rows = await this.unfinished.withBodies(backlog.endpoint, left);
      const deliveries = rows.map((row) => nextAttemptOf(row, workspace.revision));
      const last = deliveries.at(-1)?.delivery.stamp;
      if (!last) return;
      signal.throwIfAborted();
      try {
        await this.dispatch.send(packOf(this.directory.sharedRevision, deliveries));
      } catch (error) {
        // The others in the audit need not wait until this workspace has room.
        if (error instanceof BrokerUnavailable && error.reason === 'share') return;
        throw error;
      }
      this.log.error(
        { workspace: workspace.id, endpoint: endpoint.id, deliveries: deliveries.length },
        'Deliveries had gone missing from NATS, and were sent again from the log',
      );
      await this.pace.afterRead(
        rows.reduce((sum, { body }) => sum + body.length, 0),
        signal,
      );
      left = left.filter((stamp) => stamp > last);
    }
  }
}
