import { Button, Fieldset, Group, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import type { ChangeState } from '../../api/change';
import { path } from '../../api/request';
import { ChangeNotice } from '../../ui/change-notice';
import { AuthenticationFields } from './authentication-fields';
import { DeliveryFields } from './delivery-fields';
import { DestinationFields } from './destination-fields';
import type { Draft } from './draft';
import { EventFields } from './event-fields';
import type { DraftState } from './use-draft-form';

export const FORM_WIDTH = 720;

interface Props {
  readonly draft: DraftState;
  /** Absent for a new endpoint. */
  readonly endpointId?: string;
  readonly save: ChangeState;
  readonly onSave: (draft: Draft) => void;
  /** Notices, shown above the buttons. */
  readonly children?: ReactNode;
}

/** While it is being saved it can be neither edited nor cancelled, as neither would hold. */
export function EndpointForm({ draft, endpointId, save, onSave, children }: Props): ReactNode {
  const { form, element, focusFault } = draft;
  const [, navigate] = useLocation();
  const cancel = (): void => navigate(endpointId ? path`/endpoints/${endpointId}` : '/endpoints');
  return (
    <form ref={element} noValidate autoComplete="off" onSubmit={form.onSubmit(onSave, focusFault)}>
      <Stack>
        <Fieldset variant="unstyled" disabled={save.isUnderWay} miw={0} m={0}>
          <Stack>
            <DestinationFields form={form} />
            <EventFields form={form} endpointId={endpointId} />
            <DeliveryFields form={form} />
            <AuthenticationFields form={form} isNew={!endpointId} />
          </Stack>
        </Fieldset>
        {children}
        <ChangeNotice change={save} />
        <Group justify="flex-end" gap="xs">
          <Button variant="default" disabled={save.isUnderWay} onClick={cancel}>
            {save.isInDoubt ? 'Leave it for now' : 'Cancel'}
          </Button>
          <Button type="submit" loading={save.isUnderWay}>
            {endpointId ? 'Save changes' : 'Create endpoint'}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
