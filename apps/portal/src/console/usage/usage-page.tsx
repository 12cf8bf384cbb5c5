import type { Schemas } from '@hookjet/api-types';
import { ChartColumn } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { LIVE_MS } from '../../api/hooks';
import { usePages } from '../../api/pages';
import { useAddress } from '../../ui/address';
import { type Column, TwoLines } from '../../ui/data-table';
import { Empty } from '../../ui/empty';
import { Page } from '../../ui/page';
import { PagedTable } from '../../ui/paged-table';
import { Panel } from '../../ui/panel';
import { Mono } from '../../ui/values';
import { figure } from '../../ui/wording';
import { withFilters, workspaceHref } from '../hrefs';
import { numberColumn, OnPhone } from '../parts/columns';
import { ChoiceFilter, Filters, TextFilter } from '../parts/filters';
import { WorkspaceName } from '../parts/workspace';
import { DownloadButton } from './download';

type Row = Schemas['UsageView'];

const MONTHS_OFFERED = 36;
const BUCKETS = { month: 'By the month', day: 'By the day', hour: 'By the hour' };
const FORMATS: Readonly<Record<keyof typeof BUCKETS, Intl.DateTimeFormatOptions>> = {
  month: { month: 'long', year: 'numeric' },
  day: { dateStyle: 'medium' },
  hour: { dateStyle: 'medium', timeStyle: 'short' },
};

const FIGURES: Column<Row>[] = [
  numberColumn('Events', (row) => row.events, { wideOnly: true }),
  numberColumn('Deliveries', (row) => row.deliveries, { wideOnly: true }),
  numberColumn('Attempts', (row) => row.attempts, { wideOnly: true }),
  numberColumn('Succeeded', (row) => row.succeeded, { wideOnly: true }),
  numberColumn('Given up', (row) => row.dead, { wideOnly: true }),
];

const figuresOf = ({ events, deliveries, attempts, succeeded, dead }: Row): string =>
  Object.entries({ events, deliveries, attempts, succeeded, 'given up': dead })
    .map(([name, amount]) => `${name} ${figure(amount)}`)
    .join(' · ');

/** Newest first, from the month that it now is on that clock. */
function monthsIn(isLocal: boolean): Record<string, string> {
  const now = new Date();
  const [year, month] = isLocal
    ? [now.getFullYear(), now.getMonth()]
    : [now.getUTCFullYear(), now.getUTCMonth()];
  const names = new Intl.DateTimeFormat(undefined, { ...FORMATS.month, timeZone: 'UTC' });
  const starts = Array.from(
    { length: MONTHS_OFFERED },
    (_, ago) => new Date(Date.UTC(year, month - ago)),
  );
  return Object.fromEntries(
    starts.map((start) => [start.toISOString().slice(0, 7), names.format(start)]),
  );
}

/** Of one workspace by the day, or else of them all by the month. */
export function Usage({ workspace }: { workspace?: string }): ReactNode {
  const { get, choice } = useAddress();
  const localZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const zones = { utc: 'UTC', local: `Yours (${localZone})` };
  const zone = choice('zone', zones) ?? 'utc';
  const months = monthsIn(zone === 'local');
  const usual = workspace ? 'day' : 'month';
  const bucket = choice('by', BUCKETS) ?? usual;
  const query = {
    month: choice('month', months) ?? Object.keys(months)[0] ?? '',
    bucket,
    time_zone: zone === 'local' ? localZone : 'UTC',
    workspace: workspace ?? get('workspace').trim(),
  };
  const pages = usePages('GET /v1/usage', query, { refreshMs: 10 * LIVE_MS });
  const format = new Intl.DateTimeFormat(undefined, {
    ...FORMATS[bucket],
    timeZone: query.time_zone,
  });
  const startOf = (row: Row): string => format.format(new Date(row.start));
  const hrefOf = (row: Row): string =>
    withFilters(`${workspaceHref(row.workspace)}/usage`, { month: query.month, zone });
  const first: Column<Row> = workspace
    ? { title: 'Period', cell: startOf }
    : {
        title: 'Workspace',
        cell: (row) => (
          <TwoLines
            first={
              <Link href={hrefOf(row)}>
                <WorkspaceName id={row.workspace} />
              </Link>
            }
            second={bucket === 'month' ? <Mono>{row.workspace}</Mono> : startOf(row)}
          />
        ),
      };
  const withFigures = (row: Row): ReactNode => (
    <>
      {first.cell(row)}
      <OnPhone>{figuresOf(row)}</OnPhone>
    </>
  );
  const empty = (
    <Empty
      icon={ChartColumn}
      title="No usage"
      text="No event was accepted, and nothing was sent, in this month."
    />
  );
  return (
    <Panel title={months[query.month]} actions={<DownloadButton query={query} />} flush>
      <Filters>
        <ChoiceFilter name="month" label="Month" choices={months} />
        <ChoiceFilter name="by" label="Rows" choices={BUCKETS} usual={usual} />
        <ChoiceFilter name="zone" label="Time zone" choices={zones} />
        {!workspace && <TextFilter name="workspace" label="Workspace ID" />}
      </Filters>
      <PagedTable
        label="Usage"
        pages={pages}
        columns={[{ ...first, cell: withFigures }, ...FIGURES]}
        hrefOf={workspace ? undefined : hrefOf}
        keyOf={(row) => `${row.workspace} ${row.start}`}
        empty={empty}
      />
    </Panel>
  );
}

export function UsagePage(): ReactNode {
  return (
    <Page title="Usage" hint="Exact counts for billing, which outlive the delivery log.">
      <Usage />
    </Page>
  );
}
