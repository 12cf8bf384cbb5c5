import { Button, Group, Stack } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { UseMutationResult } from '@tanstack/react-query';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import { ApiError } from '../../api/request';
import { ErrorNotice } from '../../ui/notice';
import { AuthenticationFields } from './authentication-fields';
import { DeliveryFields } from './delivery-fields';
import { DestinationFields } from './destination-fields';
import type { Draft } from './draft';
import { EventFields } from './event-fields';
import { checkDraft, placeFaults } from './faults';

interface Props {
  readonly isNew?: boolean;
  readonly initial: Draft;
  readonly save: UseMutationResult<unknown, Error, Draft>;
  readonly cancelHref: string;
}

export function EndpointForm({ isNew = false, initial, save, cancelHref }: Props): ReactNode {
  const form = useForm<Draft>({ initialValues: initial, validate: checkDraft });
  const [refusals, setRefusals] = useState(0);
  const element = useRef<HTMLFormElement>(null);
  useEffect(() => {
    element.current?.querySelector<HTMLElement>('[aria-invalid=true]')?.focus();
  }, [refusals]);

  const refused = (): void => setRefusals((count) => count + 1);
  const submit = (draft: Draft): void =>
    save.mutate(draft, {
      onError: (error) => {
        const errors = error instanceof ApiError && placeFaults(error.faults, draft);
        if (!errors) return;
        form.setErrors(errors);
        save.reset();
        refused();
      },
    });
  return (
    <form ref={element} noValidate autoComplete="off" onSubmit={form.onSubmit(submit, refused)}>
      <Stack>
        <DestinationFields form={form} />
        <EventFields form={form} isNew={isNew} />
        <DeliveryFields form={form} />
        <AuthenticationFields form={form} isNew={isNew} />
        <ErrorNotice title="The endpoint was not saved" error={save.error} />
        <Group justify="flex-end" gap="xs">
          <Button variant="default" component={Link} href={cancelHref}>
            Cancel
          </Button>
          <Button type="submit" loading={save.isPending}>
            {isNew ? 'Create endpoint' : 'Save changes'}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
