import { timeOf } from '@hookjet/records';
import type { ClientBase } from 'pg';
import { MINUTE } from '../reading/counts';
import { isOpen, recordsOf } from '../tables/attempt-lines';
import { BulkTable } from '../tables/bulk-table';
import { STATES, TEST_BODY_KEY } from '../tables/columns';
import type { DeliveryRow } from '../tables/delivery-row';

/** An attempt that takes longer has had a record of its opening, by which it is counted. */
const ANNOUNCED_AFTER_MS = 1000;

interface Change {
  readonly row: DeliveryRow;
  readonly attempts: number;
  /** The state that it has been counted in so far, if any. */
  readonly was?: 'pending' | 'failed';
}

const changesTable = new BulkTable<Change>(
  'log_count_changes',
  {
    workspace_uid: ['int8', ({ row }) => row.delivery.workspace],
    start: ['int8', ({ row }) => Math.floor(timeOf(row.delivery.stamp) / MINUTE) * MINUTE],
    attempts: ['int4', ({ attempts }) => attempts],
    ...Object.fromEntries(
      STATES.map((state) => [
        state,
        ['int4', ({ row, was }: Change) => Number(row.state === state) - Number(was === state)],
      ]),
    ),
  },
  { key: [] },
);

function changeOf(row: DeliveryRow): Change {
  // Only its pack has the wrapping, and a result can overtake that.
  if (row.created || row.wrapping !== undefined) return { row, attempts: row.attemptCount };
  const records = recordsOf(row.attempts, row.delivery.eventId);
  const firsts = records.filter((it) => isOpen(it) || (it.durationMs ?? 0) < ANNOUNCED_AFTER_MS);
  const earlier = (records[0]?.number ?? row.attemptCount + 1) - 1;
  return { row, attempts: firsts.length, was: earlier > 0 ? 'failed' : 'pending' };
}

/**
 * What an endpoint was sent just before it was deleted gets no row, but its workspace has used it.
 * A test is left out, since its answer waited for the log.
 */
export function countForDeleted(client: ClientBase, rows: readonly DeliveryRow[]): Promise<void> {
  const changes = rows
    .filter(({ delivery, replayed }) => !replayed && delivery.bodyKey !== TEST_BODY_KEY)
    .map(changeOf);
  return changesTable.write(client, changes, true);
}
