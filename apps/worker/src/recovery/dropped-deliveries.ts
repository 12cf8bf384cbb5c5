import { Broker, Dispatch, Queues } from '@hookjet/broker';
import {
  CatchUp,
  packOf,
  storedDeliveryOf,
  type Unfinished,
  UnfinishedDeliveries,
  type UnfinishedRow,
} from '@hookjet/delivery-log';
import { Directory } from '@hookjet/directory';
import { type EndpointUid, firstStampAt, type PendingDelivery, type Stamp } from '@hookjet/records';
import { Database } from '@hookjet/storage';
import { Log } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import { BackgroundTask } from '../tasks/background-task';

const ROUND_MS = 5000;
/** The search takes no more than this share of the time, however many endpoints there are. */
const DUTY = 0.01;

interface Suspect extends Unfinished {
  /** What was older than this at the first sighting is in doubt. */
  readonly before: Stamp;
  /** The last pack at the second sighting, by when any write that was on its way had arrived. */
  readonly lastPack?: number;
}

function nextAttempt(row: UnfinishedRow, revision: number): PendingDelivery {
  const { delivery, attemptCount } = storedDeliveryOf(row);
  const attempt = Math.max(attemptCount + 1, row.attempts_asked ?? 0);
  const progress = { attempt, step: attemptCount, runStartedAt: Date.now() };
  return { delivery, progress, revision, body: row.body };
}

/**
 * The log is a second copy of all unfinished work. If the broker drops a message that it had
 * confirmed, its deliveries stay unfinished here while no stream holds them, and are sent again.
 */
@Injectable()
export class DroppedDeliveries extends BackgroundTask {
  private suspects = new Map<EndpointUid, Suspect>();

  constructor(
    private readonly database: Database,
    private readonly broker: Broker,
    private readonly dispatch: Dispatch,
    private readonly queues: Queues,
    private readonly catchUp: CatchUp,
    private readonly unfinished: UnfinishedDeliveries,
    private readonly directory: Directory,
    log: Log,
  ) {
    super('The search for dropped deliveries', log);
  }

  protected async step(signal: AbortSignal): Promise<number> {
    const startedAt = Date.now();
    const before = firstStampAt(startedAt - ROUND_MS);
    const found = await this.unfinished.oldestOfEachEndpoint(before);
    const rest = Math.max(ROUND_MS, (Date.now() - startedAt) / DUTY);

    const known = this.suspects;
    this.suspects = new Map();
    for (let partition = 0; partition < this.broker.partitions; partition++) {
      const own = found.filter(({ workspace }) => this.broker.partitionOf(workspace) === partition);
      if (own.length === 0) continue;
      // Work moves from a pack to a queue to a fact, so reading in that order cannot miss it.
      const packs = await this.dispatch.extent(partition);
      const queued = new Set((await this.queues.sizes(partition)).map(({ endpoint }) => endpoint));
      for (const oldest of own.filter(({ endpoint }) => !queued.has(endpoint))) {
        const suspect = known.get(oldest.endpoint);
        if (suspect?.stamp !== oldest.stamp || suspect.rank !== oldest.rank) {
          this.suspects.set(oldest.endpoint, { ...oldest, before });
        } else if (suspect.lastPack === undefined || packs.first <= suspect.lastPack) {
          this.suspects.set(oldest.endpoint, { lastPack: packs.last, ...suspect });
        } else {
          await this.sendAgain(suspect, signal);
        }
      }
    }
    return rest;
  }

  private async sendAgain(suspect: Suspect, signal: AbortSignal): Promise<void> {
    await this.catchUp.beforeDeciding(suspect.workspace, { whole: true });
    const rows = await this.unfinished.withBodies(suspect.endpoint, suspect.before);
    if (rows[0]?.stamp !== suspect.stamp || rows[0].rank !== suspect.rank) return;
    const due = rows.filter((row) => Number(row.next_attempt_at) <= Date.now());
    const revision = await this.database.revisionOf(suspect.workspace);
    const workspace = await this.directory.load(suspect.workspace, revision);
    const endpoint = workspace?.endpoints.get(suspect.endpoint);
    if (!workspace || !endpoint || due.length === 0 || signal.aborted) return;

    const deliveries = due.map((row) => nextAttempt(row, workspace.revision));
    await this.dispatch.send(packOf(this.directory.sharedRevision, deliveries));
    this.log.error(
      { workspace: workspace.id, endpoint: endpoint.id, deliveries: deliveries.length },
      'Deliveries had gone missing from NATS, and were sent again from the log',
    );
  }
}
