import { Button, Text } from '@mantine/core';
import { ListChecks, Plus, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { usePages } from '../../api/pages';
import type { Job } from '../../api/types';
import { useAddress } from '../../ui/address';
import { type Column, TwoLines } from '../../ui/data-table';
import { Empty } from '../../ui/empty';
import { JOB_TONES } from '../../ui/job-progress';
import { Page } from '../../ui/page';
import { PagedTable } from '../../ui/paged-table';
import { Panel } from '../../ui/panel';
import { ExactTime, Status } from '../../ui/values';
import { jobHref } from '../hrefs';
import { OnPhone, timeColumn } from '../parts/columns';
import { ChoiceFilter, Filters } from '../parts/filters';
import { WorkspaceName } from '../parts/workspace';
import { ALL_KINDS, progressOf, STATES } from './job-kinds';
import { useKindsToStart } from './new-job-page';

const hrefOf = ({ id }: Job): string => jobHref(id);

const COLUMNS: Column<Job>[] = [
  {
    title: 'Job',
    cell: (job) => (
      <>
        <TwoLines
          first={<Link href={hrefOf(job)}>{ALL_KINDS[job.kind].label}</Link>}
          second={progressOf(job)}
        />
        <OnPhone>
          <ExactTime at={job.created_at} />
        </OnPhone>
      </>
    ),
  },
  {
    title: 'Workspace',
    wideOnly: true,
    cell: ({ workspace }) => (
      <Text truncate>{workspace ? <WorkspaceName id={workspace} /> : 'Across workspaces'}</Text>
    ),
  },
  {
    title: 'State',
    width: 124,
    cell: ({ state }) => <Status tone={JOB_TONES[state]} label={STATES[state]} />,
  },
  timeColumn('Started', (job) => job.created_at),
];

export function JobsPage(): ReactNode {
  const { choice } = useAddress();
  const filters = { kind: choice('kind', ALL_KINDS), state: choice('state', STATES) };
  const pages = usePages('GET /v1/jobs', filters);
  const start = useKindsToStart().length > 0 && (
    <Button component={Link} href="/jobs/new" leftSection={<Plus size={14} />}>
      Start a job
    </Button>
  );
  const empty = Object.values(filters).some(Boolean) ? (
    <Empty icon={SearchX} title="No jobs match" text="Try another kind or state." />
  ) : (
    <Empty
      icon={ListChecks}
      title="No jobs yet"
      text="A job is listed here for 30 days, whoever started it."
    />
  );
  return (
    <Page
      title="Jobs"
      hint="A job recovers, replays, withdraws or erases many events, in the background."
      actions={start}
    >
      <Panel flush>
        <Filters>
          <ChoiceFilter name="kind" label="Kind" any="Any kind" choices={ALL_KINDS} />
          <ChoiceFilter name="state" label="State" any="Any state" choices={STATES} />
        </Filters>
        <PagedTable label="Jobs" pages={pages} columns={COLUMNS} hrefOf={hrefOf} empty={empty} />
      </Panel>
    </Page>
  );
}
