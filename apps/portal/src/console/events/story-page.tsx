import { Anchor, Button, Menu, SimpleGrid, Stack, Text } from '@mantine/core';
import { ChevronDown, SearchX } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { Link } from 'wouter';
import { DeliveryDrawer } from '../../deliveries/delivery-drawer';
import { CodeBlock } from '../../ui/code-block';
import { Empty } from '../../ui/empty';
import { Loaded } from '../../ui/loaded';
import { Notice } from '../../ui/notice';
import { Page } from '../../ui/page';
import { Panel } from '../../ui/panel';
import { ExactTime, Facts, Mono, Status } from '../../ui/values';
import { count, dateAndTime } from '../../ui/wording';
import { eventHref, refusalHref, withFilters } from '../hrefs';
import { KINDS } from '../jobs/job-kinds';
import { Producer } from '../keys/producer';
import { useCurrentWorkspace, WorkspaceLink, WorkspaceName } from '../parts/workspace';
import { causeOf, type Refusal } from '../refusals/refusal';
import { RefusalDetails } from '../refusals/refusal-details';
import { useOperator } from '../session/session';
import { OUTCOMES, whyNoData } from './event-wording';
import { Arrival, Routing } from './routing';
import { type AcceptedEvent, type Story, useStory } from './story';

interface Props {
  readonly event: AcceptedEvent;
}

function Outcome({ event }: Props): ReactNode {
  const workspace = useCurrentWorkspace();
  const { tone, label, text } = OUTCOMES[event.outcome];
  if (!text) return null;
  const link = (href: string, words: string): ReactNode => (
    <Anchor component={Link} href={href} mr="auto">
      {words}
    </Anchor>
  );
  return (
    <Notice
      tone={tone}
      title={`This event ${event.outcome === 'held' ? 'is' : 'was'} ${label.toLowerCase()}`}
      text={text}
    >
      {event.reason && <Mono>{event.reason}</Mono>}
      {event.collapsed_into &&
        link(eventHref(workspace.id, event.collapsed_into), 'See the event that went out')}
      {event.outcome === 'set_aside' && link('/refusals/set-aside', 'See the messages set aside')}
    </Notice>
  );
}

function OtherRefusals({ refusals }: { refusals: readonly Refusal[] }): ReactNode {
  if (refusals.length === 0) return null;
  return (
    <Notice
      tone="warn"
      title={`${count(refusals.length, 'other event')} with this ID ${refusals.length === 1 ? 'was' : 'were'} refused`}
    >
      {refusals.map((refusal) => (
        <Anchor key={refusal.id} component={Link} href={refusalHref(refusal.id)} mr="auto">
          {dateAndTime(refusal.refused_at)}: {causeOf(refusal)}
        </Anchor>
      ))}
    </Notice>
  );
}

function Acceptance({ event }: Props): ReactNode {
  const { reference, recipients, occurred_at, accepted_at } = event;
  const isOfItsTime = Math.abs(Date.parse(accepted_at) - Date.parse(occurred_at)) < 1000;
  return (
    <Panel title="Event">
      <Facts
        of={{
          Workspace: <WorkspaceLink id={useCurrentWorkspace().id} />,
          Reference: reference && (
            <Anchor component={Link} href={withFilters('/search', { q: reference })}>
              <Mono>{reference}</Mono>
            </Anchor>
          ),
          Occurred: !isOfItsTime && <ExactTime at={occurred_at} />,
          Accepted: <ExactTime at={accepted_at} />,
          'Published by': <Producer of={event} />,
          Recipients: recipients.length > 0 && <Mono>{recipients.join(', ')}</Mono>,
          Audience: event.audience === 'recipients' && 'Its recipients only',
        }}
      />
    </Panel>
  );
}

function Data({ event }: Props): ReactNode {
  const maySee = useOperator().has('read_content');
  return (
    <Panel title="Data">
      {event.dataText ? (
        <CodeBlock label="Data" text={event.dataText} language="json" />
      ) : (
        <Text c="dimmed">
          {maySee ? whyNoData(event) : 'Your role does not see events’ data, bodies or replies.'}
        </Text>
      )}
    </Panel>
  );
}

/** Each leads to a job's dry run, with this event selected. */
function TakeBack({ event }: Props): ReactNode {
  const { may } = useOperator();
  const workspace = useCurrentWorkspace().id;
  const done = { withdrawal: event.outcome === 'withdrawn', erasure: event.erased };
  const kinds = (['withdrawal', 'erasure'] as const).filter(
    (kind) => may(KINDS[kind].route) && !done[kind],
  );
  if (kinds.length === 0) return null;
  return (
    <Menu position="bottom-end" shadow="md" withInitialFocusPlaceholder={false}>
      <Menu.Target>
        <Button variant="default" rightSection={<ChevronDown size={14} />}>
          Take back
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        {kinds.map((kind) => (
          <Menu.Item
            key={kind}
            component={Link}
            href={withFilters('/jobs/new', { kind, workspace, event: event.id })}
          >
            {KINDS[kind].action} this event
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}

function pageOf(
  { event, refusals }: Story,
  base: string,
): Omit<ComponentProps<typeof Page>, 'back'> {
  if (event) {
    return {
      title: event.type,
      badge: (
        <>
          <Status {...OUTCOMES[event.outcome]} />
          <Arrival event={event} />
        </>
      ),
      actions: <TakeBack event={event} />,
      children: (
        <>
          <Outcome event={event} />
          <OtherRefusals refusals={refusals} />
          <SimpleGrid cols={{ base: 1, sm: 2 }}>
            <Acceptance event={event} />
            <Data event={event} />
          </SimpleGrid>
          <Routing event={event} base={base} />
        </>
      ),
    };
  }
  const [latest, ...earlier] = refusals;
  if (latest) {
    return {
      title: latest.event_type ?? 'Event',
      badge: <Status tone="bad" label="Refused" />,
      children: (
        <Panel>
          <Stack>
            <RefusalDetails id={latest.id} />
            <OtherRefusals refusals={earlier} />
          </Stack>
        </Panel>
      ),
    };
  }
  const text =
    'One that has just been sent appears here in a moment. Otherwise it was never published to this workspace, or is older than the log.';
  return {
    title: 'Event',
    children: (
      <Panel>
        <Empty icon={SearchX} title="The log has no event with this ID" text={text} />
      </Panel>
    ),
  };
}

/** All that became of one event, from its publishing to the last attempt. */
export function StoryPage({ id, deliveryId }: { id: string; deliveryId?: string }): ReactNode {
  const workspace = useCurrentWorkspace();
  const base = eventHref(workspace.id, id);
  const back = { href: `${workspace.base}/events`, label: <WorkspaceName id={workspace.id} /> };
  return (
    <>
      <Loaded query={useStory(id)}>
        {(story) => <Page back={back} hint={<Mono>{id}</Mono>} {...pageOf(story, base)} />}
      </Loaded>
      <DeliveryDrawer base={base} id={deliveryId} />
    </>
  );
}
