import { TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { ExternalLink, Pause, Play, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { useChange } from '../../api/change';
import { ChangeButton } from '../../ui/change-button';
import { workspaceHref } from '../hrefs';
import { ActionMenu } from '../parts/action-menu';
import { ConfirmChange } from '../parts/confirm-change';
import { type Closable, DialogButton } from '../parts/dialog-button';
import { VERBATIM } from '../parts/filters';
import { FormDialog } from '../parts/form-dialog';
import type { Workspace } from '../parts/workspace';
import { useOperator } from '../session/session';
import { OpenPortalDialog, PORTAL_LINK } from './open-portal-dialog';
import { CHANGE_WORKSPACE } from './settings-dialogs';

const DELETE = 'DELETE /v1/workspaces/{ws}';

function DeleteDialog({ workspace, onClose }: Closable & { workspace: Workspace }): ReactNode {
  const [, navigate] = useLocation();
  const form = useForm({
    initialValues: { id: '' },
    validate: { id: (typed) => (typed.trim() === workspace.id ? null : 'That is not its ID') },
  });
  const remove = useChange(DELETE, {
    subject: 'The workspace',
    verb: 'deleted',
    // By then a refresh may have found it gone, and taken this component with it.
    onMade: () => {
      if (location.hash.startsWith(`#${workspaceHref(workspace.id)}`))
        navigate('/workspaces', { replace: true });
    },
  });
  return (
    <FormDialog
      danger
      title="Delete this workspace?"
      text={`${workspace.name} gets nothing more, and its users, keys, endpoints and log are deleted. This cannot be undone.`}
      action="Delete"
      form={form}
      change={remove}
      onConfirm={() => remove.submit()}
      onClose={onClose}
    >
      <TextInput
        label="Type its ID to confirm"
        description={workspace.id}
        data-autofocus
        {...VERBATIM}
        {...form.getInputProps('id')}
      />
    </FormDialog>
  );
}

export function WorkspaceActions({ workspace }: { workspace: Workspace }): ReactNode {
  const { may } = useOperator();
  const resume = useChange(CHANGE_WORKSPACE, { subject: 'The workspace', verb: 'resumed' });
  const suspendDialog = (close: () => void): ReactNode => (
    <ConfirmChange
      title="Suspend this workspace?"
      text="Nothing is sent to its endpoints until you resume it. New events and retries wait, and use up no attempts."
      action="Suspend"
      route={CHANGE_WORKSPACE}
      of={{ subject: 'The workspace', verb: 'suspended' }}
      body={{ suspended: true }}
      onClose={close}
    />
  );
  return (
    <>
      {may(CHANGE_WORKSPACE) && workspace.suspended && (
        <ChangeButton change={resume} body={{ suspended: false }} leftSection={<Play size={14} />}>
          Resume
        </ChangeButton>
      )}
      {may(PORTAL_LINK) && (
        <DialogButton
          variant="default"
          icon={ExternalLink}
          dialog={(close) => <OpenPortalDialog onClose={close} />}
        >
          Open its portal
        </DialogButton>
      )}
      <ActionMenu
        label="More actions"
        size={36}
        actions={[
          may(CHANGE_WORKSPACE) &&
            !workspace.suspended && { label: 'Suspend', icon: Pause, dialog: suspendDialog },
          may(DELETE) && {
            label: 'Delete',
            icon: Trash2,
            danger: true,
            dialog: (close) => <DeleteDialog workspace={workspace} onClose={close} />,
          },
        ]}
      />
    </>
  );
}
