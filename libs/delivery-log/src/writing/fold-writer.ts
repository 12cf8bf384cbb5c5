import { type PendingDelivery, type Stamp, timeOf } from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import type { ClientBase } from 'pg';
import { Expiry } from '../retention/expiry';
import { binaryArray } from '../tables/binary-array';
import { deliveriesTable } from '../tables/delivery-row';
import {
  bodiesTable,
  eventsTable,
  pausesTable,
  recipientsTable,
  setAsideTable,
} from '../tables/tables';
import type { Fold } from './fold';
import { Outbox } from './outbox';

const DELETED = `
  select uid from unnest($1::int8[]) as named (uid)
  where not exists (select from workspaces w where w.uid = named.uid)
  union all
  select uid from unnest($2::int8[]) as named (uid)
  where not exists (select from endpoints e where e.uid = named.uid)`;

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

export function oldestTimeIn(fold: Fold): number {
  let oldest: Stamp | undefined;
  for (const { delivery } of fold.deliveries.values()) {
    if (!oldest || delivery.stamp < oldest) oldest = delivery.stamp;
  }
  for (const { acceptance } of fold.events.values()) {
    if (!oldest || acceptance < oldest) oldest = acceptance;
  }
  return oldest ? timeOf(oldest) : Infinity;
}

/** Stores a fold, less whatever has been deleted or has expired. */
@Injectable()
export class FoldWriter {
  constructor(
    private readonly expiry: Expiry,
    private readonly outbox: Outbox,
  ) {}

  /** With `assumeNew` it is faster, but a pack or event that is already in the log fails it. */
  async write(client: ClientBase, fold: Fold, assumeNew: boolean): Promise<void> {
    const { workspaces, deleted } = await this.findOwners(client, fold);
    const lives = ({ endpoint }: { endpoint: number }): boolean => !deleted.has(endpoint);
    const events = [...fold.events.values()].filter((event) => !deleted.has(event.workspace));
    const deliveries = [...fold.deliveries.values()].filter((row) => lives(row.delivery));
    const pauses = fold.endpointUpdates.filter(
      (update) => lives(update) && (update.change === 'paused' || update.change === 'resumed'),
    );
    const bodies = distinctBodies(fold.packed.filter((pending) => lives(pending.delivery)));
    const recipients = events.flatMap(
      (event) => event.recipients?.map((userId) => ({ event, userId })) ?? [],
    );

    await bodiesTable.write(client, bodies, assumeNew && !bodies.some((pending) => pending.manual));
    await eventsTable.write(client, events, assumeNew);
    await recipientsTable.write(client, recipients, assumeNew);
    await deliveriesTable.write(
      client,
      deliveries.filter((row) => assumeNew && row.created),
      true,
    );
    await deliveriesTable.write(
      client,
      deliveries.filter((row) => !(assumeNew && row.created)),
    );
    await pausesTable.write(
      client,
      lastOfEach(pauses, (update) => update.endpoint),
    );
    await setAsideTable.write(
      client,
      lastOfEach(fold.setAside, ({ stream, sequence }) => `${stream} ${sequence}`),
    );
    await this.outbox.addFrom(client, fold);

    const oldest = oldestTimeIn(fold);
    if (this.expiry.mayHaveExpired(oldest)) await this.expiry.expire(client, workspaces, oldest);
  }

  /** Workspaces and endpoints draw their uids from one range, so one set serves for both. */
  private async findOwners(
    client: ClientBase,
    fold: Fold,
  ): Promise<{ workspaces: number[]; deleted: Set<number> }> {
    const owners = new Set<number>();
    const endpoints = new Set<number>();
    for (const event of fold.events.values()) owners.add(event.workspace);
    for (const { delivery } of fold.packed) endpoints.add(delivery.endpoint);
    for (const { endpoint } of fold.endpointUpdates) endpoints.add(endpoint);
    for (const { delivery } of fold.deliveries.values()) {
      owners.add(delivery.workspace);
      endpoints.add(delivery.endpoint);
    }
    const workspaces = [...owners];
    if (!owners.size && !endpoints.size) return { workspaces, deleted: new Set() };
    const { rows } = await client.query<{ uid: string }>(DELETED, [
      binaryArray('int8', workspaces),
      binaryArray('int8', [...endpoints]),
    ]);
    return { workspaces, deleted: new Set(rows.map((row) => Number(row.uid))) };
  }
}
