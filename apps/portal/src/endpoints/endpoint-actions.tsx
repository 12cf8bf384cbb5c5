import { ActionIcon, Button, Menu, Text } from '@mantine/core';
import {
  Ellipsis,
  FastForward,
  History,
  type LucideIcon,
  Pause,
  Pencil,
  Play,
  Power,
  Repeat,
  Trash2,
} from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { useChange } from '../api/change';
import { path } from '../api/request';
import { useAddress } from '../ui/address';
import { ChangeButton } from '../ui/change-button';
import { Confirm } from '../ui/dialog';
import { toast } from '../ui/toast';
import { nameOf, type Offered } from './endpoint';
import { ReplayDialog } from './jobs/replay-dialog';
import { RetryWaitingDialog, useWaitingRetries } from './jobs/waiting-retries';
import { RecoverDialog } from './recovery';
import { SendTest } from './send-test';

type Question = 'retry' | 'recover' | 'replay' | 'suspend' | 'off' | 'delete';

const PATCH = 'PATCH /v1/workspaces/{ws}/endpoints/{id}';

interface WayProps {
  readonly icon: LucideIcon;
  readonly label: string;
  /** Which events it sends, which is what sets it apart from the others. */
  readonly hint: string;
  readonly onClick: () => void;
}

function WayToSend({ icon: Icon, label, hint, onClick }: WayProps): ReactNode {
  return (
    <Menu.Item leftSection={<Icon size={14} />} maw={300} onClick={onClick}>
      {label}
      <Text component="span" display="block" size="xs" c="dimmed">
        {hint}
      </Text>
    </Menu.Item>
  );
}

export function EndpointActions(props: Offered): ReactNode {
  const { endpoint, offer } = props;
  const mayEdit = !offer.edit_refusal;
  const waiting = useWaitingRetries(props);
  const [, navigate] = useLocation();
  const { at } = useAddress();
  const [question, setQuestion] = useState<Question>();
  const menuButton = useRef<HTMLButtonElement>(null);
  const isOn = endpoint.status === 'active';
  const maySend = mayEdit && (endpoint.blocked_by ?? 'paused') === 'paused';
  const close = (): void => setQuestion(undefined);
  const of = { path: { id: endpoint.id }, subject: 'The endpoint' };
  const turnOn = useChange(PATCH, { ...of, verb: 'turned on' });
  const resume = useChange(PATCH, { ...of, verb: 'resumed' });
  const turnOff = useChange(PATCH, { ...of, verb: 'turned off', onDone: close });
  const suspend = useChange(PATCH, { ...of, verb: 'suspended', onDone: close });
  const remove = useChange('DELETE /v1/workspaces/{ws}/endpoints/{id}', {
    ...of,
    verb: 'deleted',
    // By then a refresh may have found it gone, and taken this component with it.
    announce: () => {
      toast('The endpoint was deleted.');
      if (location.hash.startsWith(path`#/endpoints/${endpoint.id}`))
        navigate('/endpoints', { replace: true });
    },
  });
  const ask = (next: Question) => (): void => {
    // The menu item is about to go, so the dialog must give the focus back to something else.
    menuButton.current?.focus();
    setQuestion(next);
  };
  return (
    <>
      {mayEdit && !isOn && (
        <ChangeButton change={turnOn} body={{ status: 'active' }} leftSection={<Power size={14} />}>
          Turn on
        </ChangeButton>
      )}
      {mayEdit && endpoint.suspended && (
        <ChangeButton change={resume} body={{ suspended: false }} leftSection={<Play size={14} />}>
          Resume
        </ChangeButton>
      )}
      {maySend && !endpoint.suspended_by && <SendTest endpointId={endpoint.id} />}
      {mayEdit && (
        <Button
          variant="default"
          component={Link}
          href={at(path`/endpoints/${endpoint.id}/edit`)}
          leftSection={<Pencil size={14} />}
        >
          Edit
        </Button>
      )}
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
          {Boolean(waiting) && (
            <WayToSend
              icon={FastForward}
              label="Retry waiting now"
              hint="Failures that wait for their next try"
              onClick={ask('retry')}
            />
          )}
          {isOn && maySend && (
            <WayToSend
              icon={History}
              label="Recover missed events"
              hint="Those that were given up or cancelled"
              onClick={ask('recover')}
            />
          )}
          {!offer.replay_refusal && (
            <WayToSend
              icon={Repeat}
              label="Replay past events"
              hint="Any from a period, even if they were never sent here"
              onClick={ask('replay')}
            />
          )}
          {isOn && maySend && <Menu.Divider />}
          {isOn && mayEdit && (
            <>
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
      {question === 'retry' && <RetryWaitingDialog {...props} onClose={close} />}
      {question === 'replay' && <ReplayDialog {...props} onClose={close} />}
      {question === 'recover' && <RecoverDialog endpoint={endpoint} onClose={close} />}
      {question === 'suspend' && (
        <Confirm
          title="Suspend this endpoint?"
          text="Nothing is sent to it until you resume it. New events and retries wait, and use up no attempts."
          action="Suspend"
          change={suspend}
          onConfirm={() => suspend.submit({ suspended: true })}
          onClose={close}
        />
      )}
      {question === 'off' && (
        <Confirm
          title="Turn this endpoint off?"
          text="Waiting retries are cancelled, and new events are logged but not sent. You can recover them after you turn it on again."
          action="Turn off"
          change={turnOff}
          onConfirm={() => turnOff.submit({ status: 'disabled' })}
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
          onConfirm={() => remove.submit()}
          onClose={close}
        />
      )}
    </>
  );
}
