import { Button, Fieldset, Group, Modal, Stack, Text, type ModalProps } from '@mantine/core';
import { useEffect, type ReactNode } from 'react';
import type { ChangeState } from '../api/change';
import { ChangeNotice } from './change-notice';

/**
 * A dialog that is open for as long as it is rendered, and then gives the focus back. A click beside
 * it does not close it, since that may be the second of the double click that opened it.
 */
export function Dialog(props: Omit<ModalProps, 'opened'>): ReactNode {
  useEffect(() => {
    const opener = document.activeElement;
    return () => {
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);
  return <Modal opened padding="lg" returnFocus={false} closeOnClickOutside={false} {...props} />;
}

interface Props {
  readonly title: string;
  readonly text: string;
  readonly action: string;
  readonly danger?: boolean;
  readonly size?: ModalProps['size'];
  /** What the change needs is still being read. */
  readonly isWaiting?: boolean;
  /** It cannot be made as the dialog stands, which says why. */
  readonly isDisabled?: boolean;
  readonly change: ChangeState;
  readonly onConfirm: () => void;
  readonly onClose: () => void;
  readonly children?: ReactNode;
}

/** Asks before a change. Once that is under way it cannot be cancelled, so the dialog stays. */
export function Confirm(props: Props): ReactNode {
  const { title, text, action, danger, change, onConfirm, onClose, children } = props;
  const { isUnderWay, isInDoubt } = change;
  return (
    <Dialog
      title={title}
      size={props.size}
      onClose={() => isUnderWay || onClose()}
      closeButtonProps={{ 'aria-label': 'Close', disabled: isUnderWay }}
    >
      <Stack
        component="form"
        onSubmit={(event) => {
          event.preventDefault();
          onConfirm();
        }}
      >
        <Text>{text}</Text>
        {children && (
          <Fieldset variant="unstyled" disabled={isUnderWay || isInDoubt} miw={0} m={0}>
            <Stack>{children}</Stack>
          </Fieldset>
        )}
        <ChangeNotice change={change} />
        <Group justify="flex-end" gap="xs">
          <Button variant="default" disabled={isUnderWay} onClick={onClose}>
            {isInDoubt ? 'Leave it for now' : 'Cancel'}
          </Button>
          <Button
            type="submit"
            color={danger ? 'danger' : undefined}
            disabled={props.isDisabled}
            loading={isUnderWay || props.isWaiting}
          >
            {action}
          </Button>
        </Group>
      </Stack>
    </Dialog>
  );
}
