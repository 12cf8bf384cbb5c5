import type { Schemas } from '@hookjet/api-types';
import { Text } from '@mantine/core';
import { CircleCheck, RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { useChange } from '../../api/change';
import { usePages } from '../../api/pages';
import { ChangeButton } from '../../ui/change-button';
import { type Column, TwoLines } from '../../ui/data-table';
import { Empty } from '../../ui/empty';
import { PagedTable } from '../../ui/paged-table';
import { Panel } from '../../ui/panel';
import { toast, toastError } from '../../ui/toast';
import { ExactTime, Mono } from '../../ui/values';
import { count, figure } from '../../ui/wording';
import { OnPhone, timeColumn } from '../parts/columns';
import { useOperator } from '../session/session';
import { RefusalsFrame } from './refusals-frame';

type SetAside = Schemas['SetAsideView'];

const RETRY = 'POST /v1/set-aside/retry';

const COLUMNS: Column<SetAside>[] = [
  {
    title: 'Reason',
    cell: (row) => (
      <>
        <Text>{row.reason}</Text>
        <OnPhone>
          {row.stream}, message {row.sequence} · <ExactTime at={row.set_aside_at} />
        </OnPhone>
      </>
    ),
  },
  {
    title: 'Stream',
    width: 260,
    wideOnly: true,
    cell: (row) => (
      <TwoLines first={<Mono>{row.stream}</Mono>} second={`Message ${row.sequence}`} />
    ),
  },
  timeColumn('Set aside', (row) => row.set_aside_at),
];

function announce({ retried, left }: Schemas['RetriedView']): void {
  const handed = `${count(retried, 'message was', 'messages were')} handed back`;
  if (left === 0) toast(`${handed}. Any that fails again is set aside anew.`);
  else toastError({ message: `${handed}, and ${figure(left)} still cannot be read.` });
}

export function SetAsidePage(): ReactNode {
  const { may } = useOperator();
  const pages = usePages('GET /v1/set-aside');
  const retry = useChange(RETRY, { subject: 'The retry', verb: 'made', announce });
  const action = may(RETRY) && Boolean(pages.page.data?.data.length) && (
    <ChangeButton size="xs" change={retry} leftSection={<RotateCw size={14} />}>
      Retry all
    </ChangeButton>
  );
  const empty = (
    <Empty
      icon={CircleCheck}
      title="Nothing is set aside"
      text="Every message could be processed."
    />
  );
  return (
    <RefusalsFrame>
      <Panel
        title="Messages set aside"
        hint="These could not be processed, and block nothing. A retry sends nothing twice."
        actions={action}
        flush
      >
        <PagedTable
          label="Messages set aside"
          pages={pages}
          columns={COLUMNS}
          keyOf={(row) => `${row.stream} ${row.sequence}`}
          empty={empty}
        />
      </Panel>
    </RefusalsFrame>
  );
}
