import { Drawer, Group } from '@mantine/core';
import { CircleCheck, RotateCw, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { LIVE_MS, useRead } from '../../api/hooks';
import { usePages } from '../../api/pages';
import { useAddress } from '../../ui/address';
import { Empty } from '../../ui/empty';
import { PagedTable } from '../../ui/paged-table';
import { Panel } from '../../ui/panel';
import { toast } from '../../ui/toast';
import { count } from '../../ui/wording';
import { refusalHref } from '../hrefs';
import { ConfirmChange } from '../parts/confirm-change';
import { DialogButton } from '../parts/dialog-button';
import { ChoiceFilter, Filters, TextFilter } from '../parts/filters';
import { useOperator } from '../session/session';
import {
  announceRetry,
  CAUSES,
  DISCARD_REFUSALS,
  type Refusal,
  refusalColumns,
  RETRY_REFUSALS,
} from './refusal';
import { RefusalDetails } from './refusal-details';
import { RefusalsFrame } from './refusals-frame';

const KEPT = { true: 'Kept', false: 'Not kept' };

type Selection = Partial<Record<'workspace' | 'reference' | 'source' | 'code', string>>;

/** For every kept one that the filters select, on this page or another. */
function Actions({ selection }: { selection: Selection }): ReactNode {
  const { may } = useOperator();
  const isNarrowed = Object.values(selection).some(Boolean);
  const which = isNarrowed ? 'Each kept message that matches the filters' : 'Every kept message';
  const retryDialog = (close: () => void): ReactNode => (
    <ConfirmChange
      title="Retry the kept events?"
      text={`${which} is published again, oldest first. One that is refused again stays here, with its new cause.`}
      action="Retry"
      route={RETRY_REFUSALS}
      of={{ subject: 'The retry', verb: 'made', announce: announceRetry }}
      body={selection}
      onClose={close}
    />
  );
  const discardDialog = (close: () => void): ReactNode => (
    <ConfirmChange
      danger
      title="Discard the kept events?"
      text={`${which} is dropped for good, and its event can never be sent. The records of the refusals stay.`}
      action="Discard"
      route={DISCARD_REFUSALS}
      of={{
        subject: 'The selection',
        verb: 'discarded',
        announce: ({ discarded }) =>
          toast(`${count(discarded, 'message was', 'messages were')} discarded.`),
      }}
      body={selection}
      onClose={close}
    />
  );
  return (
    <Group gap="xs">
      {may(DISCARD_REFUSALS) && isNarrowed && (
        <DialogButton size="xs" variant="default" dialog={discardDialog}>
          Discard kept
        </DialogButton>
      )}
      {may(RETRY_REFUSALS) && (
        <DialogButton size="xs" icon={RotateCw} dialog={retryDialog}>
          Retry kept
        </DialogButton>
      )}
    </Group>
  );
}

export function RefusalsPage({ openId }: { openId?: string }): ReactNode {
  const [, navigate] = useLocation();
  const { get, choice, at } = useAddress();
  const text = (name: string): string | undefined => get(name).trim() || undefined;
  const selection = {
    workspace: text('workspace'),
    reference: text('reference'),
    source: text('source'),
    code: choice('cause', CAUSES),
  };
  const kept = choice('kept', KEPT);
  const pages = usePages('GET /v1/refusals', { ...selection, kept });
  const anyKept = useRead(
    'GET /v1/refusals',
    { query: { ...selection, kept: 'true', limit: 1 } },
    { refreshMs: LIVE_MS },
  );
  const hasKept = kept !== 'false' && Boolean(anyKept.data?.data.length);
  const hrefOf = ({ id }: Refusal): string => at(refusalHref(id));
  const close = (): void => navigate(at('/refusals'));
  const empty = [kept, ...Object.values(selection)].some(Boolean) ? (
    <Empty
      icon={SearchX}
      title="No refusals match"
      text="Try fewer filters. Each needs the whole value."
    />
  ) : (
    <Empty
      icon={CircleCheck}
      title="No event was refused"
      text="A refusal is listed here for a week."
    />
  );
  return (
    <RefusalsFrame>
      <Panel
        title="Refused events"
        hint="One that nobody was told of is kept whole, and can be retried."
        actions={hasKept && <Actions selection={selection} />}
        flush
      >
        <Filters>
          <TextFilter name="workspace" label="Workspace ID" />
          <TextFilter name="reference" label="Reference" />
          <TextFilter name="source" label="Source" />
          <ChoiceFilter name="cause" label="Cause" any="Any cause" choices={CAUSES} />
          <ChoiceFilter name="kept" label="Message" any="Kept or not" choices={KEPT} />
        </Filters>
        <PagedTable
          label="Refusals"
          pages={pages}
          columns={refusalColumns(hrefOf)}
          hrefOf={hrefOf}
          empty={empty}
        />
      </Panel>
      <Drawer
        opened={openId !== undefined}
        onClose={close}
        title="Refusal"
        position="right"
        size={680}
        padding="lg"
      >
        {openId !== undefined && <RefusalDetails key={openId} id={openId} onAccepted={close} />}
      </Drawer>
    </RefusalsFrame>
  );
}
