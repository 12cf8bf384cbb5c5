import type { Schemas } from '@hookjet/api-types';
import { Button, Text, Title } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { Delivery } from '../../api/types';
import { EndpointLink, useEndpoint } from '../../endpoints/endpoint';
import { type Column, DataTable } from '../../ui/data-table';
import { Notice } from '../../ui/notice';
import { Panel } from '../../ui/panel';
import { Mono, Status } from '../../ui/values';
import { count, figure } from '../../ui/wording';
import { EndpointDeliveries } from './endpoint-deliveries';
import { NEEDS_NAME, WHY_NOT_SENT } from './event-wording';
import type { AcceptedEvent } from './story';

type AtEndpoint = Schemas['EventAtEndpoint'];

/** Each one that is shown keeps itself fresh, which for hundreds would be hundreds of requests. */
const SHOWN_AT_ONCE = 5;

const hasArrived = ({ state, made_good_by }: Delivery): boolean =>
  state === 'succeeded' || made_good_by !== null;

/** How far a routed event has come, for the top of its page. */
export function Arrival({ event }: { event: AcceptedEvent }): ReactNode {
  const sent = event.endpoints.flatMap(({ delivery }) => delivery ?? []);
  const missing = sent.filter((each) => !hasArrived(each));
  if (sent.length === 0) return null;
  if (missing.length === 0) return <Status tone="good" label="Arrived" />;
  const isOver = missing.some(({ state }) => state === 'dead' || state === 'cancelled');
  const label = `Arrived at ${figure(sent.length - missing.length)} of ${figure(sent.length)}`;
  return <Status tone={isOver ? 'bad' : 'warn'} label={label} />;
}

/** With the setting that the reason is about, as it is now. */
function WhyNot({ endpoint_id, reason, needs_name }: AtEndpoint): ReactNode {
  const endpoint = useEndpoint(endpoint_id).data;
  const settings: Partial<Record<NonNullable<typeof reason>, [string, string | null | undefined]>> =
    {
      filtered: ['Its filter is now', endpoint?.filter],
      not_subscribed: ['It now takes', endpoint?.event_types.join(', ')],
      not_a_recipient: ['Its owner is', endpoint?.user_id],
    };
  const [words, value] = (reason && settings[reason]) ?? [];
  return (
    <>
      <Text>{needs_name ? NEEDS_NAME : reason && WHY_NOT_SENT[reason]}</Text>
      {value && (
        <Text c="dimmed" size="xs">
          {words} <Mono>{value}</Mono>
        </Text>
      )}
    </>
  );
}

/** The API finds `not_subscribed` by elimination, so it also fits a delivery that is not yet logged. */
const columnsFor = (event: AcceptedEvent): Column<AtEndpoint>[] => [
  { title: 'Endpoint', width: '34%', cell: (row) => <EndpointLink id={row.endpoint_id} /> },
  {
    title: 'Why not',
    cell: (row) =>
      row.reason === 'not_subscribed' && event.isNew ? (
        <Text c="dimmed">Waiting for the log…</Text>
      ) : (
        <WhyNot {...row} />
      ),
  },
];

/** Each endpoint of the workspace, with its attempts or with why it had none. */
export function Routing({ event, base }: { event: AcceptedEvent; base: string }): ReactNode {
  const [shown, setShown] = useState(SHOWN_AT_ONCE);
  const sent = event.endpoints.flatMap(({ delivery }) => delivery ?? []);
  const unsent = event.endpoints.filter(({ delivery }) => !delivery);
  // Those in trouble come first, and stay in their place when they are mended.
  const [troubled] = useState(
    () => new Set(sent.filter((each) => !hasArrived(each)).map(({ id }) => id)),
  );
  const ordered = sent.toSorted(
    (one, other) => Number(troubled.has(other.id)) - Number(troubled.has(one.id)),
  );
  if (event.endpoints.length === 0)
    return (
      <Notice tone="idle" title="It was sent nowhere" text="The workspace has no endpoints." />
    );
  return (
    <>
      {sent.length > 0 && (
        <div>
          <Title order={2} mt="xs">
            Matched {figure(sent.length)} of {count(event.endpoints.length, 'endpoint')}
          </Title>
          <Text c="dimmed">
            It has arrived at {figure(sent.filter(hasArrived).length)} of them.
          </Text>
        </div>
      )}
      {ordered.slice(0, shown).map((delivery) => (
        <EndpointDeliveries key={delivery.endpoint_id} first={delivery} base={base} />
      ))}
      {sent.length > shown && (
        <Button variant="default" mx="auto" onClick={() => setShown(shown + SHOWN_AT_ONCE)}>
          Show more of the other {figure(sent.length - shown)}
        </Button>
      )}
      {unsent.length > 0 && (
        <Panel title={`Not sent to ${count(unsent.length, 'endpoint')}`} flush>
          <DataTable
            label="Endpoints that did not match"
            rows={unsent}
            columns={columnsFor(event)}
            keyOf={(row) => row.endpoint_id}
          />
        </Panel>
      )}
    </>
  );
}
