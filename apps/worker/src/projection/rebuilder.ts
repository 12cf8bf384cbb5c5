import { Broker, EventContents, type FactEntry, FactLog } from '@hookjet/broker';
import {
  Fold,
  isBadFact,
  keyOf,
  LogMender,
  partsOf,
  readLogStatus,
  WholeHistories,
} from '@hookjet/delivery-log';
import { Directory } from '@hookjet/directory';
import type { Fact } from '@hookjet/records';
import { Database } from '@hookjet/storage';
import { Injectable } from '@nestjs/common';

export interface Rebuilt {
  readonly facts: number;
  /** Deliveries that are in the log and not in the streams. */
  readonly kept: number;
}

interface Part {
  readonly fact: Fact;
  readonly time: number;
}

/** Each thing that the facts say, apart for those that the projector has written and the rest. */
function split(
  entries: readonly FactEntry[],
  counted: number,
): [parts: Part[], isCounted: boolean][] {
  return [true, false].map((isCounted) => [
    entries
      .filter(({ sequence }) => sequence <= counted === isCounted)
      .flatMap(({ fact, time }) => {
        const parts = fact?.kind === 'set_aside' ? [fact] : fact ? partsOf(fact) : [];
        return parts.map((part) => ({ fact: part, time }));
      }),
    isCounted,
  ]);
}

/**
 * Writes afresh the rows that the streams hold in full, and adds what they say to the others. It
 * deletes nothing and moves no cursor, so the log is read and written as usual meanwhile.
 */
@Injectable()
export class Rebuilder {
  constructor(
    private readonly database: Database,
    private readonly broker: Broker,
    private readonly directory: Directory,
    private readonly facts: FactLog,
    private readonly contents: EventContents,
    private readonly mender: LogMender,
  ) {}

  async rebuild(): Promise<Rebuilt> {
    await this.directory.loadShared();
    const { cursors } = await readLogStatus(this.database.pool);
    let [facts, kept] = [0, 0];
    for (let partition = 0; partition < this.broker.partitions; partition++) {
      // Not `seen`: a delivery that the projector is buffering has been read, but not counted.
      const counted = cursors[partition]?.sequence ?? 0;
      await this.mendContents(partition);
      kept += await this.mendDeliveries(partition, counted);
      // Last, since an old event stays only if it has a delivery.
      facts += await this.mendTheRest(partition, counted);
    }
    return { facts, kept };
  }

  private async mendContents(partition: number): Promise<void> {
    for (const batches of [
      this.contents.readFirstFormat(partition),
      this.contents.read(partition),
    ]) {
      for await (const { events } of batches) await this.mender.mendContents(partition, events);
    }
  }

  /** Resolves to the number of the log's deliveries that FACTS does not hold. */
  private mendDeliveries(partition: number, counted: number): Promise<number> {
    return WholeHistories.within(this.database, async (histories) => {
      const startedAt = Date.now();
      for await (const { entries } of this.facts.read(partition)) {
        for (const [parts, isCounted] of split(entries, counted)) {
          await histories.add(foldOfSound(parts), isCounted);
        }
      }
      for await (const batch of histories.all()) {
        for (const isCounted of [true, false]) {
          await this.mender.mend({
            partition,
            items: batch.filter((history) => history.isCounted === isCounted),
            isCounted,
            add: (fold, { row }) => fold.deliveries.set(keyOf(row.delivery), row),
          });
        }
      }
      return histories.countOthers({ partition, of: this.broker.partitions }, startedAt);
    });
  }

  /** Resolves to the number of facts. */
  private async mendTheRest(partition: number, counted: number): Promise<number> {
    let count = 0;
    for await (const { entries } of this.facts.read(partition)) {
      count += entries.length;
      for (const [items, isCounted] of split(entries, counted)) {
        await this.mender.mend({ partition, items, isCounted, add: addAllButDeliveries });
      }
    }
    return count;
  }
}

function addAllButDeliveries(fold: Fold, { fact, time }: Part): void {
  fold.add(fact, true, time);
  fold.deliveries.clear();
}

function foldOfSound(parts: readonly Part[]): Fold {
  const fold = new Fold();
  for (const { fact, time } of parts) {
    try {
      fold.add(fact, true, time);
    } catch (error) {
      if (!isBadFact(error)) throw error;
    }
  }
  return fold;
}
