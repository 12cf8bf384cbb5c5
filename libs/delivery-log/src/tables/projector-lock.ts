import type { ClientBase } from 'pg';

/**
 * Waits for the batch that is being written for this partition, or for any, and keeps the next one
 * waiting until the caller's transaction ends. Whoever else changes the state of deliveries does this
 * first, since both would otherwise lock the same rows in different orders.
 */
export async function holdOffProjector(client: ClientBase, partition?: number): Promise<void> {
  await client.query(
    'select from log_cursors where partition = coalesce($1, partition) order by partition for update',
    [partition],
  );
}
