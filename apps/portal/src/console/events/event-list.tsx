import { Text } from '@mantine/core';
import { Inbox, SearchX, Send } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { usePages } from '../../api/pages';
import { useAddress } from '../../ui/address';
import { type Column, TwoLines } from '../../ui/data-table';
import { Empty } from '../../ui/empty';
import { PagedTable } from '../../ui/paged-table';
import { Panel } from '../../ui/panel';
import { readTime } from '../../ui/time-field';
import { ExactTime, Mono, Status } from '../../ui/values';
import { eventHref } from '../hrefs';
import { OnPhone, timeColumn } from '../parts/columns';
import { DialogButton } from '../parts/dialog-button';
import { Filters, TextFilter, TimeFilter } from '../parts/filters';
import { useCurrentWorkspace } from '../parts/workspace';
import { useOperator } from '../session/session';
import { type Event, OUTCOMES } from './event-wording';
import { PUBLISH, SendEventDialog } from './send-event-dialog';

export const eventColumns = <T extends Event>(
  hrefOf: (row: T) => string,
): [Column<T>, ...Column<T>[]] => [
  {
    title: 'Event',
    cell: (row) => (
      <>
        <TwoLines
          first={<Link href={hrefOf(row)}>{row.type}</Link>}
          second={<Mono>{row.id}</Mono>}
        />
        <OnPhone>
          <ExactTime at={row.accepted_at} />
        </OnPhone>
      </>
    ),
  },
  {
    title: 'Reference',
    width: 200,
    widestOnly: true,
    cell: (row) => <Text truncate>{row.reference}</Text>,
  },
  { title: 'Outcome', width: 132, cell: (row) => <Status {...OUTCOMES[row.outcome]} /> },
  timeColumn('Accepted', (row) => row.accepted_at),
];

/** An id can come again once the idempotency window has passed. */
export const keyOfEvent = ({ id, accepted_at }: Event): string => `${id} ${accepted_at}`;

/** The current workspace's. */
export function EventList(): ReactNode {
  const { may } = useOperator();
  const workspace = useCurrentWorkspace();
  const { get } = useAddress();
  const filters = {
    type: get('type').trim(),
    reference: get('reference').trim(),
    since: readTime(get('from')),
    until: readTime(get('until')),
  };
  const pages = usePages('GET /v1/workspaces/{ws}/events', filters);
  const hrefOf = ({ id }: Event): string => eventHref(workspace.id, id);
  const send = may(PUBLISH) && (
    <DialogButton size="xs" icon={Send} dialog={(close) => <SendEventDialog onClose={close} />}>
      Send an event
    </DialogButton>
  );
  const empty = Object.values(filters).some(Boolean) ? (
    <Empty
      icon={SearchX}
      title="No events match"
      text="A type or a reference must be whole, as it is written."
    />
  ) : (
    <Empty icon={Inbox} title="No events yet" text="They appear here as they are accepted." />
  );
  return (
    <Panel title="Events" actions={send} flush>
      <Filters>
        <TextFilter name="type" label="Event type" />
        <TextFilter name="reference" label="Reference" />
        <TimeFilter name="from" label="From" />
        <TimeFilter name="until" label="Until" />
      </Filters>
      <PagedTable
        label="Events"
        pages={pages}
        columns={eventColumns(hrefOf)}
        hrefOf={hrefOf}
        keyOf={keyOfEvent}
        empty={empty}
      />
    </Panel>
  );
}
