import {
  type AcceptedEvent,
  type Decision,
  encodeAdditions,
  type EndpointUpdate,
  type PendingDelivery,
  type SetAside,
} from '@hookjet/records';
import { validTime } from './binary-values';
import { BulkTable } from './bulk-table';

/** The parts of a decision that most events lack, kept as JSON. */
export type EventDetail = Pick<Decision, 'recipients' | 'collapsedInto' | 'reason' | 'filtered'>;

function detailOf({ recipients, collapsedInto, reason, filtered }: Decision): string | undefined {
  if (!recipients?.length && !collapsedInto && !reason && !filtered?.length) return undefined;
  return JSON.stringify({ recipients, collapsedInto, reason, filtered } satisfies EventDetail);
}

export const eventsTable = new BulkTable<Decision>(
  'log_events',
  {
    workspace_uid: ['int8', (event) => event.workspace],
    acceptance: ['uuid', (event) => event.acceptance],
    occurred_at: ['int8', (event) => validTime(event.occurredAt)],
    id: ['text', (event) => event.id],
    type: ['text', (event) => event.type],
    outcome: ['text', (event) => event.outcome],
    reference: ['text', (event) => event.reference],
    producer_key_id: ['text', (event) => event.producerKeyId],
    source: ['text', (event) => event.source],
    audience: ['text', (event) => event.audience],
    detail: ['text', detailOf],
  },
  {
    key: ['workspace_uid', 'acceptance'],
    merge: `outcome = excluded.outcome, detail = excluded.detail
  where old.outcome = 'held' and excluded.outcome <> 'held'
    or old.outcome = 'set_aside' and excluded.outcome not in ('held', 'set_aside')`,
  },
);

export const recipientsTable = new BulkTable<{ event: Decision; userId: string }>(
  'log_recipients',
  {
    workspace_uid: ['int8', ({ event }) => event.workspace],
    acceptance: ['uuid', ({ event }) => event.acceptance],
    user_id: ['text', ({ userId }) => userId],
  },
  { key: ['workspace_uid', 'acceptance', 'user_id'] },
);

/** Each event as it was published. A delivery's `wrapping` makes its body out of this. */
export const contentsTable = new BulkTable<AcceptedEvent>(
  'log_contents',
  {
    workspace_uid: ['int8', ({ head }) => head.workspace],
    acceptance: ['uuid', ({ head }) => head.acceptance],
    data: ['bytea', ({ data }) => data],
    additions: ['bytea', encodeAdditions],
  },
  { key: ['workspace_uid', 'acceptance'] },
);

/** Bodies that are kept whole: of tests, of the first release, and of what was sent again from the log. */
export const bodiesTable = new BulkTable<PendingDelivery>(
  'log_bodies',
  {
    workspace_uid: ['int8', (pending) => pending.delivery.workspace],
    stamp: ['uuid', (pending) => pending.delivery.stamp],
    body_key: ['text', (pending) => pending.delivery.bodyKey],
    body: ['bytea', (pending) => pending.body],
  },
  { key: ['workspace_uid', 'stamp', 'body_key'] },
);

export const pausesTable = new BulkTable<EndpointUpdate>(
  'log_pauses',
  {
    endpoint_uid: ['int8', (update) => update.endpoint],
    workspace_uid: ['int8', (update) => update.workspace],
    revision: ['int8', (update) => update.revision],
    changed_at: ['int8', (update) => update.at],
    change: ['text', (update) => update.change],
  },
  {
    key: ['endpoint_uid'],
    merge: `revision = excluded.revision, changed_at = excluded.changed_at, change = excluded.change
  where excluded.changed_at >= old.changed_at`,
  },
);

/** The reason is stored as JSON, because it may quote the very bytes that Postgres refused. */
export const setAsideTable = new BulkTable<SetAside>(
  'log_set_aside',
  {
    stream: ['text', (message) => message.stream],
    sequence: ['int8', (message) => message.sequence],
    set_aside_at: ['int8', (message) => validTime(message.at)],
    reason: ['text', (message) => JSON.stringify(String(message.reason))],
  },
  {
    key: ['stream', 'sequence'],
    merge: `set_aside_at = excluded.set_aside_at, reason = excluded.reason
  where old.reason <> excluded.reason`,
  },
);
