import type { Schemas } from '@hookjet/client';
import { type Columns, printTable, say } from '../terminal/output';
import { commandFor, type Job } from './job';

export const RECEIPT_COLUMNS: Columns<Schemas['ReceiptView']> = {
  WORKSPACE: 'workspace',
  ENDPOINT: 'endpoint_id',
  EVENT: 'event_id',
  TYPE: 'event_type',
  DELIVERY: 'delivery_id',
};

const RECEIPTS_SHOWN = 10;

/** The counts that say something beyond `done`. */
const COUNTS = {
  left_disabled: 'Left, since their endpoint is off',
  left_blocked: 'Left, since their endpoint is blocked',
  skipped: 'Skipped, since they are not for this endpoint, or it has them',
  unavailable: 'Left, since they are no longer known as published',
  attempted: 'Deliveries that had been attempted, without success',
  received: 'Deliveries that had arrived already',
};

function countOf(figures: readonly { counts?: object }[], name: string): number {
  const counts = figures.map(
    ({ counts }) => (counts as Record<string, number> | undefined)?.[name],
  );
  return counts.reduce<number>((sum, count) => sum + (count ?? 0), 0);
}

/** Of jobs or dry runs, added up. */
export function sayCounts(figures: readonly { counts?: object }[]): void {
  for (const [name, meaning] of Object.entries(COUNTS)) {
    const count = countOf(figures, name);
    if (count > 0) say(`${meaning}: ${count}`);
  }
}

/** The start of a withdrawal's report, and the way to the rest. */
export function printReceipts(jobs: readonly Job[]): void {
  const shown = jobs.flatMap(({ received = [] }) => received).slice(0, RECEIPTS_SHOWN);
  if (shown.length > 0) printTable(shown, RECEIPT_COLUMNS);
  const hasMore = countOf(jobs, 'received') > shown.length;
  for (const job of jobs) {
    const command = commandFor('received', job);
    if (hasMore && countOf([job], 'received') > 0) say(`To list those that arrived: ${command}`);
    if (countOf([job], 'attempted') > 0) say(`To list those attempted:    ${command} --failed`);
  }
}
