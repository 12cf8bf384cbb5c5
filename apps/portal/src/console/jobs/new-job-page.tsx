import { Button, Radio, SimpleGrid, Stack } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useMutation } from '@tanstack/react-query';
import type { FormEvent, ReactNode } from 'react';
import { ApiError } from '../../api/api-error';
import { request } from '../../api/request';
import { useAddress } from '../../ui/address';
import { Notice } from '../../ui/notice';
import { Page } from '../../ui/page';
import { Panel } from '../../ui/panel';
import { faultsBeside } from '../parts/form-dialog';
import { useOperator } from '../session/session';
import { type DryRun, DryRunResult, type Found } from './dry-run';
import { KINDS, type StartableKind } from './job-kinds';
import { errorsIn, requestOf, type Selection } from './selection';
import { SelectionFields } from './selection-fields';

export function useKindsToStart(): StartableKind[] {
  const { may } = useOperator();
  return (Object.keys(KINDS) as StartableKind[]).filter((kind) => may(KINDS[kind].route));
}

type Asked = Omit<DryRun, 'found'>;

async function dryRun({ kind, request: { path, body } }: Asked): Promise<Found> {
  return (await request(KINDS[kind].route, { path, body: { ...body, dry_run: true } })) as Found;
}

export function NewJobPage(): ReactNode {
  const address = useAddress();
  const kinds = useKindsToStart();
  const kind = kinds.find((each) => each === address.get('kind')) ?? kinds[0] ?? 'recovery';
  // An event's page leads here with that event chosen. The rest can name a person, so stays out of the address.
  const form = useForm<Selection>({
    initialValues: {
      workspaces: address.getAll('workspace'),
      event_ids: address.getAll('event'),
      event_types: [],
      reference: '',
      recipient: '',
      producer_key_id: '',
      source: '',
      since: '',
      until: '',
      ws: address.get('workspace'),
      id: '',
      only: 'missing',
    },
    validate: (selection) => errorsIn(kind, selection),
  });
  const run = useMutation({
    mutationFn: dryRun,
    onError: (error) => error instanceof ApiError && faultsBeside(form)(error),
  });
  const asked: Asked = { kind, request: requestOf(kind, form.values) };
  // A count stands only for the very selection that it was made of.
  const isCurrent = JSON.stringify(run.variables) === JSON.stringify(asked);
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    if (!form.validate().hasErrors) run.mutate(asked);
  };
  return (
    <Page
      title="Start a job"
      hint="A dry run comes first, and changes nothing."
      back={{ href: '/jobs', label: 'Jobs' }}
    >
      <Panel>
        <Radio.Group
          label="What to do"
          labelProps={{ fw: 620, fz: 15 }}
          value={kind}
          onChange={(chosen) => address.set({ kind: chosen }, { replace: true })}
        >
          <SimpleGrid cols={{ base: 1, sm: 2 }} mt="sm">
            {kinds.map((each) => (
              <Radio
                key={each}
                value={each}
                label={KINDS[each].label}
                description={KINDS[each].text}
              />
            ))}
          </SimpleGrid>
        </Radio.Group>
      </Panel>
      <Panel title="Which events" hint="An event must meet every field that you fill in.">
        <Stack component="form" onSubmit={submit}>
          <SelectionFields form={form} isReplay={kind === 'replay'} />
          <Button
            type="submit"
            variant={isCurrent && run.data ? 'default' : 'filled'}
            mr="auto"
            loading={isCurrent && run.isPending}
          >
            Dry run
          </Button>
        </Stack>
      </Panel>
      {isCurrent && run.error && (
        <Notice
          takesFocus
          role="alert"
          tone="bad"
          title="The events could not be counted"
          text={run.error.message}
        />
      )}
      {isCurrent && run.data && <DryRunResult {...asked} found={run.data} />}
    </Page>
  );
}
