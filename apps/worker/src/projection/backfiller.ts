import { setTimeout as sleep } from 'node:timers/promises';
import { Broker, EventContents } from '@hookjet/broker';
import { Backfills, LogMender } from '@hookjet/delivery-log';
import { Directory } from '@hookjet/directory';
import type { AcceptedEvent } from '@hookjet/records';
import { Log } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import { BackgroundTask } from '../tasks/background-task';

/** Only a restore of Postgres leaves anything to do again. */
const IDLE_MS = 60_000;

/**
 * Copies into the log the content of the events that the first release left in EVENTS. The projector
 * does not, since all new rows would then wait for that history.
 */
@Injectable()
export class Backfiller extends BackgroundTask {
  constructor(
    private readonly broker: Broker,
    private readonly directory: Directory,
    private readonly contents: EventContents,
    private readonly backfills: Backfills,
    private readonly mender: LogMender,
    log: Log,
  ) {
    super("The copying of the first release's events", log);
  }

  protected async step(signal: AbortSignal): Promise<number> {
    await this.directory.loadShared();
    for (let partition = 0; partition < this.broker.partitions; partition++) {
      const { cursor: after, isDone } = await this.backfills.of(partition);
      if (isDone) continue;
      const batches = this.contents.readFirstFormat(partition, after ?? undefined);
      for await (const { events, cursor } of batches) {
        await this.copy(partition, events, signal);
        await this.backfills.save(partition, { cursor, isDone: false });
      }
      await this.backfills.save(partition, { isDone: true });
    }
    return IDLE_MS;
  }

  /** The projector waits for each write, so it then has as long to itself. */
  private async copy(
    partition: number,
    events: readonly AcceptedEvent[],
    signal: AbortSignal,
  ): Promise<void> {
    const startedAt = Date.now();
    await this.mender.mendContents(partition, events);
    await sleep(Date.now() - startedAt, undefined, { signal });
  }
}
