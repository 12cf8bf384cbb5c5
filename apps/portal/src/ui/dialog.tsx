import { Button, Group, Modal, Stack, Text, type ModalProps } from '@mantine/core';
import { useEffect, useState, type ReactNode } from 'react';
import { ErrorNotice } from './notice';

/** A dialog that is open for as long as it is rendered, and then gives the focus back. */
export function Dialog(props: Omit<ModalProps, 'opened'>): ReactNode {
  const [opener] = useState(document.activeElement);
  useEffect(
    () => () => {
      if (opener instanceof HTMLElement) opener.focus();
    },
    [opener],
  );
  return <Modal opened padding="lg" returnFocus={false} {...props} />;
}

interface Props {
  readonly title: string;
  readonly text: string;
  readonly action: string;
  readonly danger?: boolean;
  readonly change: { readonly isPending: boolean; readonly error: Error | null };
  readonly onConfirm: () => void;
  readonly onClose: () => void;
  readonly children?: ReactNode;
}

/** Asks before a change, and stays open with the reason if the change is refused. */
export function Confirm(props: Props): ReactNode {
  const { title, text, action, danger, change, onConfirm, onClose, children } = props;
  return (
    <Dialog title={title} onClose={onClose}>
      <Stack
        component="form"
        onSubmit={(event) => {
          event.preventDefault();
          onConfirm();
        }}
      >
        <Text>{text}</Text>
        {children}
        <ErrorNotice title="Nothing was changed" error={change.error} />
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={onClose}>
            Cancel
          </Button>
          <Button type="submit" color={danger ? 'danger' : undefined} loading={change.isPending}>
            {action}
          </Button>
        </Group>
      </Stack>
    </Dialog>
  );
}
