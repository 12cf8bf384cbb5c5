import type { Schemas } from '@hookjet/api-types';
import { Box, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { useChange } from '../../api/change';
import { type Column, DataTable, TwoLines } from '../../ui/data-table';
import { Confirm } from '../../ui/dialog';
import { pointOut } from '../../ui/job-progress';
import { Notice } from '../../ui/notice';
import { Panel } from '../../ui/panel';
import { Mono } from '../../ui/values';
import { dateAndTime } from '../../ui/wording';
import { jobHref } from '../hrefs';
import { timeColumn } from '../parts/columns';
import { type Closable, DialogButton } from '../parts/dialog-button';
import { WorkspaceName } from '../parts/workspace';
import { amountOf, KINDS, linesOf, type StartableKind } from './job-kinds';
import type { JobRequest } from './selection';

export type Found = Schemas['DryRunView'] & { readonly counts?: Readonly<Record<string, unknown>> };

export interface DryRun {
  readonly kind: StartableKind;
  readonly request: JobRequest;
  readonly found: Found;
}

const COLUMNS: Column<Schemas['SampledEvent']>[] = [
  { title: 'Event', cell: (row) => <TwoLines first={row.type} second={<Mono>{row.id}</Mono>} /> },
  {
    title: 'Workspace',
    cell: (row) => (
      <Text truncate>
        <WorkspaceName id={row.workspace} />
      </Text>
    ),
  },
  timeColumn('Accepted', (row) => row.accepted_at),
];

const howMany = ({ kind, found }: DryRun): string =>
  `${found.may_find_more ? 'At least ' : ''}${amountOf(kind, found.total)}`;

function StartDialog({ onClose, ...run }: DryRun & Closable): ReactNode {
  const [, navigate] = useLocation();
  const kind = KINDS[run.kind];
  const name = kind.label.toLowerCase();
  const start = useChange(kind.route, {
    path: run.request.path,
    subject: `The ${name}`,
    verb: 'started',
    onDone: (job) => {
      if (!('id' in job)) return;
      pointOut(job);
      navigate(jobHref(job.id));
    },
  });
  const warning = 'warning' in kind ? kind.warning : '';
  return (
    <Confirm
      title={`Start this ${name}?`}
      text={`${howMany(run)} will be ${kind.verb}. ${warning}`}
      action={kind.action}
      danger={Boolean(warning)}
      change={start}
      // With the dry run's own end, it acts on no event that was not counted.
      onConfirm={() => start.submit({ ...run.request.body, until: run.found.until })}
      onClose={onClose}
    />
  );
}

/** What a job would do, and the only way to start it. */
export function DryRunResult(run: DryRun): ReactNode {
  const { kind, found } = run;
  const hasWork = found.total > 0 || found.may_find_more;
  const more = found.may_find_more
    ? ' The job looks further than the dry run, so it may find more.'
    : '';
  return (
    <Panel flush>
      <Box p="md">
        <Notice
          takesFocus
          role="status"
          tone={hasWork ? 'info' : 'idle'}
          title={
            hasWork
              ? `${howMany(run)} would be ${KINDS[kind].verb}`
              : `Nothing would be ${KINDS[kind].verb}`
          }
          text={`Nothing has changed. This covers the events accepted before ${dateAndTime(found.until)}.${more}`}
          lines={linesOf(found.counts)}
        >
          {hasWork && (
            <DialogButton
              mt={6}
              mr="auto"
              dialog={(close) => <StartDialog {...run} onClose={close} />}
            >
              Start the {KINDS[kind].label.toLowerCase()}
            </DialogButton>
          )}
        </Notice>
      </Box>
      {found.sample.length > 0 && (
        <DataTable
          label="A sample of the events"
          rows={found.sample}
          columns={COLUMNS}
          keyOf={(row) => JSON.stringify(row)}
        />
      )}
    </Panel>
  );
}
