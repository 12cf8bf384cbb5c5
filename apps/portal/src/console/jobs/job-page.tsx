import type { Schemas } from '@hookjet/api-types';
import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useChange } from '../../api/change';
import { useRead } from '../../api/hooks';
import { usePages } from '../../api/pages';
import type { Job } from '../../api/types';
import { EndpointLink, EndpointName } from '../../endpoints/endpoint';
import { reasonOf } from '../../endpoints/jobs/job-wording';
import { useAddress } from '../../ui/address';
import { type Column, TwoLines } from '../../ui/data-table';
import { Empty } from '../../ui/empty';
import { JobProgress, type JobWords, pointOut, refreshOfJobs } from '../../ui/job-progress';
import { Loaded } from '../../ui/loaded';
import { Page } from '../../ui/page';
import { PagedTable } from '../../ui/paged-table';
import { Panel } from '../../ui/panel';
import { ExactTime, Facts, Mono } from '../../ui/values';
import { eventHref } from '../hrefs';
import { ChoiceFilter, Filters } from '../parts/filters';
import { InWorkspace, WorkspaceLink, WorkspaceName } from '../parts/workspace';
import { useOperator } from '../session/session';
import { ALL_KINDS, linesOf, progressOf } from './job-kinds';
import { JobRequest } from './job-request';

type Receipt = Schemas['ReceiptView'];

const CANCEL = 'POST /v1/jobs/{id}/cancel';

function wordsOf(job: Job): JobWords {
  const { label, verb } = ALL_KINDS[job.kind];
  const states = {
    running: 'is running',
    completed: 'has finished',
    cancelled: 'was stopped',
    failed: 'could not finish',
  };
  const next = job.state === 'running' ? ' so far. It goes on if you leave this page' : '';
  return {
    title: `The ${label.toLowerCase()} ${states[job.state]}`,
    text: `${reasonOf(job)}${progressOf(job)} ${verb}${next}.`,
    lines: linesOf(job.counts),
  };
}

const hrefOf = ({ workspace, event_id }: Receipt): string => eventHref(workspace, event_id);

const RECEIPT_COLUMNS: Column<Receipt>[] = [
  {
    title: 'Event',
    cell: (row) => (
      <TwoLines
        first={<Link href={hrefOf(row)}>{row.event_type}</Link>}
        second={<Mono>{row.event_id}</Mono>}
      />
    ),
  },
  {
    title: 'Endpoint',
    cell: (row) => (
      <InWorkspace id={row.workspace}>
        <TwoLines
          first={<EndpointName id={row.endpoint_id} />}
          second={<WorkspaceName id={row.workspace} />}
        />
      </InWorkspace>
    ),
  },
];

const RECEIPTS = { false: 'That succeeded', true: 'That only failed' };

function Receipts({ id }: { id: string }): ReactNode {
  const failed = useAddress().choice('failed', RECEIPTS);
  const pages = usePages('GET /v1/jobs/{id}/received', { failed }, { path: { id } });
  const empty = (
    <Empty
      icon={CircleCheck}
      title="None"
      text="No endpoint had such a delivery of these events."
    />
  );
  return (
    <Panel
      title="Who had already got them"
      hint="Their systems may have acted on these events."
      flush
    >
      <Filters>
        <ChoiceFilter name="failed" label="Deliveries" choices={RECEIPTS} />
      </Filters>
      <PagedTable
        label="Deliveries of the withdrawn events"
        pages={pages}
        columns={RECEIPT_COLUMNS}
        hrefOf={hrefOf}
        keyOf={(row) => row.delivery_id}
        empty={empty}
      />
    </Panel>
  );
}

function Content({ job }: { job: Job }): ReactNode {
  const { may, has } = useOperator();
  const { id, kind, workspace, endpoint_id, ended_at } = job;
  const cancel = useChange(CANCEL, {
    path: { id },
    subject: 'The job',
    verb: 'stopped',
    onDone: pointOut,
  });
  const mayCancel =
    may(CANCEL) && (has('administer') || kind === 'recovery' || kind === 'retry_waiting');
  return (
    <Page
      title={ALL_KINDS[kind].label}
      hint={<Mono>{id}</Mono>}
      back={{ href: '/jobs', label: 'Jobs' }}
    >
      <JobProgress job={job} cancel={mayCancel ? cancel : undefined} {...wordsOf(job)} />
      <Panel>
        <Facts
          of={{
            Workspace: workspace && <WorkspaceLink id={workspace} />,
            Endpoint: workspace && endpoint_id && (
              <InWorkspace id={workspace}>
                <EndpointLink id={endpoint_id} />
              </InWorkspace>
            ),
            Started: <ExactTime at={job.created_at} />,
            Ended: ended_at && <ExactTime at={ended_at} />,
          }}
        />
      </Panel>
      <JobRequest job={job} />
      {kind === 'withdrawal' && <Receipts id={id} />}
    </Page>
  );
}

export function JobPage({ id }: { id: string }): ReactNode {
  const query = useRead(
    'GET /v1/jobs/{id}',
    { path: { id } },
    { refreshMs: (job) => refreshOfJobs(job && [job]) },
  );
  return <Loaded query={query}>{(job) => <Content job={job} />}</Loaded>;
}
