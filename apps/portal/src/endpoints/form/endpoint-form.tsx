import { Button, Fieldset, Group, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import type { ChangeState } from '../../api/change';
import { path } from '../../api/request';
import { useAddress } from '../../ui/address';
import { ChangeNotice } from '../../ui/change-notice';
import { Notice } from '../../ui/notice';
import { AuthenticationFields } from './authentication-fields';
import { DeliveryFields } from './delivery-fields';
import { DestinationFields } from './destination-fields';
import type { Draft } from './draft';
import { EventFields } from './event-fields';
import { dropEdits, type Resumed } from './unsaved';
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

function StillHere({ theirs }: Resumed): ReactNode {
  const since = theirs.length > 0 ? ' The endpoint has been changed since you made them:' : '';
  return (
    <Notice
      tone={since ? 'warn' : 'info'}
      title="Your unsaved edits are still here"
      text={`Cancel discards them.${since}`}
      lines={theirs}
    />
  );
}

/** From when it is sent until the outcome is known it cannot be edited, as that would not hold. */
export function EndpointForm({ draft, endpointId, save, onSave, children }: Props): ReactNode {
  const { form, saved, resumed, element, focusFault } = draft;
  const [, navigate] = useLocation();
  const { at } = useAddress();
  const isSent = save.isUnderWay || save.isInDoubt;
  const cancel = (): void => {
    if (!save.isInDoubt) dropEdits(endpointId);
    navigate(endpointId ? at(path`/endpoints/${endpointId}`) : '/endpoints');
  };
  return (
    <form ref={element} noValidate autoComplete="off" onSubmit={form.onSubmit(onSave, focusFault)}>
      <Stack>
        {resumed && !isSent && <StillHere {...resumed} />}
        <Fieldset variant="unstyled" disabled={isSent} miw={0} m={0}>
          <Stack>
            <DestinationFields form={form} />
            <EventFields form={form} endpointId={endpointId} />
            <DeliveryFields form={form} />
            <AuthenticationFields form={form} saved={saved} isNew={!endpointId} />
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
