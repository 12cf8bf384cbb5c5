import { type PendingDelivery, timeOf } from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import type { ClientBase } from 'pg';
import { Expiry } from '../retention/expiry';
import { deliveriesTable, IS_COVERED } from '../tables/delivery-row';
import { eraseRows } from '../tables/erase-rows';
import { holdSegments } from '../tables/segments';
import {
  bodiesTable,
  contentsTable,
  eventsTable,
  pausesTable,
  recipientsTable,
  setAsideTable,
} from '../tables/tables';
import { withdrawRows } from '../tables/withdraw-rows';
import { countForDeleted } from './count-deleted';
import type { Fold } from './fold';
import { type LiveRows, liveRowsOf } from './live-rows';
import { Outbox } from './outbox';

/**
 * - `merge` adds what the facts say to the rows that are there.
 * - `new` is faster, but a pack or event that is already in the log fails it.
 * - `mend` first replaces each row whose whole history the fold has.
 */
export type WriteMode = 'merge' | 'new' | 'mend';

function lastOfEach<Item>(items: readonly Item[], keyOf: (item: Item) => string | number): Item[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}

/** An event's deliveries come together and mostly share a body, which spares nearly all the keys. */
function distinctBodies(packed: readonly PendingDelivery[]): PendingDelivery[] {
  const changes = packed.filter(({ delivery }, at) => {
    const previous = packed[at - 1]?.delivery;
    return previous?.stamp !== delivery.stamp || previous.bodyKey !== delivery.bodyKey;
  });
  return lastOfEach(changes, ({ delivery }) => delivery.stamp + delivery.bodyKey);
}

async function writeRows(client: ClientBase, rows: LiveRows, mode: WriteMode): Promise<void> {
  const { contents, events, deliveries } = rows;
  const [isNew, mends] = [mode === 'new', mode === 'mend'];
  const bodies = distinctBodies(rows.whole);
  const recipients = events.flatMap(
    (event) => event.recipients?.map((userId) => ({ event, userId })) ?? [],
  );
  const created = mode === 'merge' ? [] : deliveries.filter((row) => row.created);

  if (mends) await contentsTable.replace(client, contents);
  else await contentsTable.write(client, contents, isNew);
  if (mends) await bodiesTable.replace(client, bodies);
  else await bodiesTable.write(client, bodies, isNew && !bodies.some(({ manual }) => manual));
  if (mends) await eventsTable.replace(client, events, 'old.outcome = excluded.outcome');
  await eventsTable.write(client, events, isNew);
  await recipientsTable.write(client, recipients, isNew);
  if (mends) await deliveriesTable.replace(client, created, IS_COVERED);
  else await deliveriesTable.write(client, created, true);
  await deliveriesTable.write(
    client,
    isNew ? deliveries.filter((row) => !row.created) : deliveries,
  );
}

/** Stores a fold, less whatever has been deleted or erased, or has expired. */
@Injectable()
export class FoldWriter {
  constructor(
    private readonly expiry: Expiry,
    private readonly outbox: Outbox,
  ) {}

  async write(client: ClientBase, fold: Fold, mode: WriteMode): Promise<void> {
    const rows = await liveRowsOf(client, fold);
    const times = rows.stamps.map(timeOf);
    const segments = await holdSegments(client, times, () => this.expiry.segmentSpan(client));

    await writeRows(client, rows, mode);
    await eraseRows(client, rows.erased);
    await withdrawRows(client, rows.withdrawn);
    await pausesTable.write(
      client,
      lastOfEach(rows.pauses, (update) => update.endpoint),
    );
    // No row tells these whether a fact is news, and to a rebuild none is.
    if (mode !== 'mend') {
      await fold.failures.write(client, rows.deleted);
      await countForDeleted(client, rows.orphaned);
    }
    await setAsideTable.write(
      client,
      lastOfEach(fold.setAside, ({ stream, sequence }) => `${stream} ${sequence}`),
    );
    await this.outbox.addFrom(client, fold);
    const { workspaces } = rows;
    await this.expiry.expireWritten(client, { segments, workspaces, since: fold.oldestTime });
  }
}
