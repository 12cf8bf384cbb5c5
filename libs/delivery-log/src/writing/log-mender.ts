import type { AcceptedEvent } from '@hookjet/records';
import { Database } from '@hookjet/storage';
import { Injectable } from '@nestjs/common';
import { holdOffProjector } from '../tables/projector-lock';
import { isBadFact } from './bad-facts';
import { Fold } from './fold';
import { FoldWriter } from './fold-writer';

export interface Mending<Item> {
  readonly partition: number;
  readonly items: readonly Item[];
  /** The projector has had them before, so a row that is missing is in the rollups already. */
  readonly isCounted: boolean;
  add(fold: Fold, item: Item): void;
}

/** Writes rows of the log again, in short transactions between the projector's. */
@Injectable()
export class LogMender {
  constructor(
    private readonly database: Database,
    private readonly writer: FoldWriter,
  ) {}

  /** One that was set aside comes twice, and the first is as it was published. */
  mendContents(partition: number, events: readonly AcceptedEvent[]): Promise<void> {
    return this.mend({
      partition,
      items: events.filter(({ head }) => !head.again),
      isCounted: true,
      add: (fold, event) => fold.addContent(event),
    });
  }

  /** It leaves out an item that cannot be stored, which the projector sets aside. */
  async mend<Item>(mending: Mending<Item>): Promise<void> {
    const { partition, items, isCounted } = mending;
    if (items.length === 0) return;
    try {
      const fold = new Fold();
      for (const item of items) mending.add(fold, item);
      await this.database.transaction(async ({ client }) => {
        await holdOffProjector(client, partition);
        if (isCounted) await client.query('set local hookjet.counted = on');
        await this.writer.write(client, fold, 'mend');
      });
    } catch (error) {
      if (!isBadFact(error)) throw error;
      if (items.length === 1) return;
      const half = items.length >> 1;
      await this.mend({ ...mending, items: items.slice(0, half) });
      await this.mend({ ...mending, items: items.slice(half) });
    }
  }
}
