// What the overview shows of `GET /v1/status`.
import type { Schemas } from '@hookjet/api-types';
import { Anchor, Text } from '@mantine/core';
import { Pause, Play } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import { type Column, DataTable } from '../../ui/data-table';
import { Notice } from '../../ui/notice';
import { Panel } from '../../ui/panel';
import { Status } from '../../ui/values';
import { count, duration } from '../../ui/wording';
import { OnPhone } from '../parts/columns';
import { ConfirmChange } from '../parts/confirm-change';
import { type Closable, DialogButton } from '../parts/dialog-button';
import { useOperator } from '../session/session';

type Source = Schemas['SourceLagView'];

const SUSPEND = {
  route: 'POST /v1/suspend',
  title: 'Suspend all sending?',
  text: 'Nothing is sent to any endpoint of any workspace until you resume. Events are still accepted, and wait.',
  action: 'Suspend',
  of: { subject: 'Sending', verb: 'suspended' },
  danger: true,
} as const;

const RESUME = {
  route: 'POST /v1/resume',
  title: 'Resume sending?',
  text: 'All that has waited goes out, within the rate limits. A workspace or an endpoint that is itself suspended stays so.',
  action: 'Resume',
  of: { subject: 'Sending', verb: 'resumed' },
} as const;

function Question({ suspended, onClose }: Closable & { suspended: boolean }): ReactNode {
  // If a colleague is first, the open question must not turn into its opposite.
  const [question] = useState(suspended ? RESUME : SUSPEND);
  return <ConfirmChange {...question} onClose={onClose} />;
}

export function SuspensionButton({ suspended }: { suspended: boolean }): ReactNode {
  const { route, action } = suspended ? RESUME : SUSPEND;
  if (!useOperator().may(route)) return null;
  return (
    <DialogButton
      variant={suspended ? 'filled' : 'default'}
      icon={suspended ? Play : Pause}
      dialog={(close) => <Question suspended={suspended} onClose={close} />}
    >
      {action} sending
    </DialogButton>
  );
}

const link = (href: string, words: string): ReactNode => (
  <Anchor component={Link} href={href}>
    {words}
  </Anchor>
);

export function StatusNotices({ status }: { status: Schemas['StatusView'] }): ReactNode {
  const { suspended, connections, broker, log, refusals_kept: kept } = status;
  const unheld = broker?.partitions.filter(({ fanout, delivery }) => !fanout || !delivery).length;
  const setAside = log?.set_aside ?? 0;
  return (
    <>
      {!connections.broker && (
        <Notice
          tone="bad"
          title="NATS cannot be reached"
          text="Events are refused, and nothing is sent."
        />
      )}
      {!!unheld && (
        <Notice
          tone="bad"
          title={`${count(unheld, 'partition lacks', 'partitions lack')} a process`}
          text="Their workspaces’ events wait until a fan-out and a delivery process take them over."
        />
      )}
      {suspended && (
        <Notice
          tone="warn"
          title="All sending is suspended"
          text="Events are accepted, and their deliveries wait."
        />
      )}
      {kept + setAside > 0 && (
        <Notice tone="warn" title="Some events wait to be retried">
          <Text>
            {kept > 0 &&
              link(
                '/refusals?kept=true',
                `${count(kept, 'refused event is', 'refused events are')} kept`,
              )}
            {kept > 0 && setAside > 0 && ', and '}
            {setAside > 0 &&
              link(
                '/refusals/set-aside',
                `${count(setAside, 'message is', 'messages are')} set aside`,
              )}
            .
          </Text>
        </Notice>
      )}
    </>
  );
}

/** A source reads within a second or two, so this long is a sign of trouble. */
const BEHIND_SECONDS = 60;

const isBehind = ({ lag_seconds }: Source): boolean => (lag_seconds ?? 0) > BEHIND_SECONDS;
const needsAttention = (source: Source): boolean => source.fault !== null || isBehind(source);

function stateOf(source: Source): ReactNode {
  if (source.fault) return <Status tone="bad" label="Unreadable" />;
  return isBehind(source) ? (
    <Status tone="warn" label="Behind" />
  ) : (
    <Status tone="good" label="Keeping up" />
  );
}

function lagOf({ fault, lag, lag_seconds }: Source): string {
  if (fault) return fault;
  return lag
    ? `${count(lag, 'message')}, the oldest for ${duration(1000 * (lag_seconds ?? 0))}`
    : 'Nothing waits';
}

const COLUMNS: Column<Source>[] = [
  {
    title: 'Source',
    cell: (source) => (
      <>
        <Text fw={550}>{source.name}</Text>
        <OnPhone>{lagOf(source)}</OnPhone>
      </>
    ),
  },
  { title: 'State', width: 150, cell: stateOf },
  { title: 'Lag', wideOnly: true, cell: lagOf },
];

/** Those that need attention come first. */
export function Sources({ sources }: { sources: readonly Source[] }): ReactNode {
  if (sources.length === 0) return null;
  const rows = sources.toSorted(
    (one, other) => Number(needsAttention(other)) - Number(needsAttention(one)),
  );
  return (
    <Panel title="Sources" flush>
      <DataTable label="Sources" rows={rows} columns={COLUMNS} keyOf={({ name }) => name} />
    </Panel>
  );
}
