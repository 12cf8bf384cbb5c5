import { ActionIcon, Button, Menu } from '@mantine/core';
import { Ellipsis, History, Pause, Pencil, Play, Power, Trash2 } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { useChange } from '../api/hooks';
import { path } from '../api/request';
import type { Endpoint } from '../api/types';
import { Confirm } from '../ui/dialog';
import { toast, toastError } from '../ui/toast';
import { nameOf } from './endpoint';
import { RecoverDialog } from './recovery';
import { SendTest } from './send-test';

type Question = 'recover' | 'suspend' | 'off' | 'delete';

export function EndpointActions({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const [, navigate] = useLocation();
  const [question, setQuestion] = useState<Question>();
  const menuButton = useRef<HTMLButtonElement>(null);
  const isOn = endpoint.status === 'active';
  const setStatus = useChange((send, status: Endpoint['status']) =>
    send('PATCH /v1/workspaces/{ws}/endpoints/{id}', {
      path: { id: endpoint.id },
      body: { status },
    }),
  );
  const setSuspended = useChange((send, suspended: boolean) =>
    send('PATCH /v1/workspaces/{ws}/endpoints/{id}', {
      path: { id: endpoint.id },
      body: { suspended },
    }),
  );
  const remove = useChange(async (send) => {
    await send('DELETE /v1/workspaces/{ws}/endpoints/{id}', { path: { id: endpoint.id } });
    toast('The endpoint was deleted.');
    navigate('/endpoints', { replace: true });
  });
  const ask = (next: Question) => (): void => {
    // The menu item is about to go, so the dialog must give the focus back to something else.
    menuButton.current?.focus();
    setStatus.reset();
    setSuspended.reset();
    remove.reset();
    setQuestion(next);
  };
  const close = (): void => setQuestion(undefined);
  return (
    <>
      {!isOn && (
        <Button
          leftSection={<Power size={14} />}
          loading={setStatus.isPending}
          onClick={() => setStatus.mutate('active', { onError: toastError })}
        >
          Turn on
        </Button>
      )}
      {endpoint.suspended && (
        <Button
          leftSection={<Play size={14} />}
          loading={setSuspended.isPending}
          onClick={() => setSuspended.mutate(false, { onError: toastError })}
        >
          Resume
        </Button>
      )}
      {!endpoint.suspended_by && <SendTest endpointId={endpoint.id} />}
      <Button
        variant="default"
        component={Link}
        href={path`/endpoints/${endpoint.id}/edit`}
        leftSection={<Pencil size={14} />}
      >
        Edit
      </Button>
      <Menu
        position="bottom-end"
        shadow="md"
        withInitialFocusPlaceholder={false}
        returnFocus={!question}
      >
        <Menu.Target>
          <ActionIcon ref={menuButton} variant="default" size={36} aria-label="More actions">
            <Ellipsis size={16} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          {isOn && (
            <>
              <Menu.Item leftSection={<History size={14} />} onClick={ask('recover')}>
                Recover missed events
              </Menu.Item>
              {!endpoint.suspended && (
                <Menu.Item leftSection={<Pause size={14} />} onClick={ask('suspend')}>
                  Suspend
                </Menu.Item>
              )}
              <Menu.Item leftSection={<Power size={14} />} onClick={ask('off')}>
                Turn off
              </Menu.Item>
            </>
          )}
          <Menu.Item c="var(--bad)" leftSection={<Trash2 size={14} />} onClick={ask('delete')}>
            Delete
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
      {question === 'recover' && <RecoverDialog endpoint={endpoint} onClose={close} />}
      {question === 'suspend' && (
        <Confirm
          title="Suspend this endpoint?"
          text="Nothing is sent to it until you resume it. New events and retries wait, and use up no attempts."
          action="Suspend"
          change={setSuspended}
          onConfirm={() => setSuspended.mutate(true, { onSuccess: close })}
          onClose={close}
        />
      )}
      {question === 'off' && (
        <Confirm
          title="Turn this endpoint off?"
          text="Waiting retries are cancelled, and new events are logged but not sent. You can recover them after you turn it on again."
          action="Turn off"
          change={setStatus}
          onConfirm={() => setStatus.mutate('disabled', { onSuccess: close })}
          onClose={close}
        />
      )}
      {question === 'delete' && (
        <Confirm
          danger
          title="Delete this endpoint?"
          text={`${nameOf(endpoint)} gets nothing more, and its secret and delivery log are deleted. This cannot be undone.`}
          action="Delete"
          change={remove}
          onConfirm={() => remove.mutate()}
          onClose={close}
        />
      )}
    </>
  );
}
