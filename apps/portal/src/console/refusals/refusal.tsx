import type { Schemas } from '@hookjet/api-types';
import { Text } from '@mantine/core';
import { Link } from 'wouter';
import { type Column, TwoLines } from '../../ui/data-table';
import { toast, toastError } from '../../ui/toast';
import { ExactTime, Mono, Status, type StatusProps } from '../../ui/values';
import { count } from '../../ui/wording';
import { OnPhone, timeColumn } from '../parts/columns';

export type Refusal = Schemas['RefusalView'];

export const CAUSES: Readonly<Record<string, string>> = {
  WORKSPACE_NOT_FOUND: 'Unknown workspace',
  VALIDATION_ERROR: 'Invalid event',
  MALFORMED_JSON: 'Not JSON',
  PAYLOAD_TOO_LARGE: 'Too large',
  EVENT_ID_CONFLICT: 'ID used for another event',
  IDEMPOTENCY_KEY_REUSED: 'Idempotency key used before',
  RATE_LIMITED: 'Over the workspace’s limit',
  UNAUTHORIZED: 'Key not accepted',
  TOO_MANY_UPLOADS: 'Too many uploads at once',
  BROKER_FULL: 'NATS was full',
  BROKER_UNAVAILABLE: 'NATS was unavailable',
  DATABASE_UNAVAILABLE: 'Postgres was unavailable',
  INTERNAL_ERROR: 'A fault of Hookjet’s',
};

export const causeOf = ({ code }: Refusal): string => CAUSES[code] ?? code;

export const keepingOf = ({ kept }: Refusal): StatusProps =>
  kept ? { tone: 'warn', label: 'Kept' } : { tone: 'idle', label: 'Not kept' };

export const refusalColumns = (hrefOf: (row: Refusal) => string): Column<Refusal>[] => [
  {
    title: 'Cause',
    cell: (row) => (
      <>
        <TwoLines first={<Link href={hrefOf(row)}>{causeOf(row)}</Link>} second={row.detail} />
        <OnPhone>
          <ExactTime at={row.refused_at} />
        </OnPhone>
      </>
    ),
  },
  {
    title: 'Event',
    width: 200,
    wideOnly: true,
    cell: (row) => (
      <TwoLines first={row.event_type} second={<Mono>{row.reference ?? row.event_id}</Mono>} />
    ),
  },
  {
    title: 'Workspace',
    width: 170,
    widestOnly: true,
    cell: (row) => (
      <Text truncate>
        <Mono>{row.workspace}</Mono>
      </Text>
    ),
  },
  { title: 'Message', width: 116, cell: (row) => <Status {...keepingOf(row)} /> },
  timeColumn('Refused', (row) => row.refused_at),
];

export const RETRY_REFUSALS = 'POST /v1/refusals/retry';
export const DISCARD_REFUSALS = 'POST /v1/refusals/discard';

export function announceRetry({ retried, left }: Schemas['RefusalsRetried']): void {
  const accepted = `${count(retried, 'event was', 'events were')} accepted`;
  if (left === 0) return toast(`${accepted}.`);
  toastError({ message: `${accepted}, and ${count(left, 'was', 'were')} refused again.` });
}
