import { ActionIcon, Menu, Text } from '@mantine/core';
import {
  Ellipsis,
  FastForward,
  History,
  type LucideIcon,
  Pause,
  Play,
  Power,
  Repeat,
  Trash2,
} from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { useChange } from '../api/change';
import { useEndpointHref, useReader } from '../api/surroundings';
import { ChangeButton } from '../ui/change-button';
import { Confirm } from '../ui/dialog';
import { toast } from '../ui/toast';
import { nameOf, type Offered } from './endpoint';
import { ReplayDialog } from './jobs/replay-dialog';
import { RetryWaitingDialog, useWaitingRetries } from './jobs/waiting-retries';
import { RECOVER, RecoverDialog } from './recovery';
import { SendTest, TEST } from './send-test';

type Question = 'retry' | 'recover' | 'replay' | 'suspend' | 'off' | 'delete';

const PATCH = 'PATCH /v1/workspaces/{ws}/endpoints/{id}';
const DELETE = 'DELETE /v1/workspaces/{ws}/endpoints/{id}';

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

/** `children` are further buttons, which go before the menu. */
export function EndpointActions({
  children,
  ...props
}: Offered & { children?: ReactNode }): ReactNode {
  const { endpoint, offer } = props;
  const { may } = useReader();
  const mayEdit = !offer.edit_refusal && may(PATCH, endpoint);
  const waiting = useWaitingRetries(props);
  const [, navigate] = useLocation();
  const href = useEndpointHref(endpoint.id);
  const [question, setQuestion] = useState<Question>();
  const menuButton = useRef<HTMLButtonElement>(null);
  const isOn = endpoint.status === 'active';
  const isSendable = !offer.edit_refusal && (endpoint.blocked_by ?? 'paused') === 'paused';
  const mayTest = isSendable && !endpoint.suspended_by && may(TEST, endpoint);
  const mayRecover = isSendable && isOn && may(RECOVER, endpoint);
  const mayDelete = may(DELETE, endpoint);
  const hasMenu = Boolean(waiting) || mayRecover || !offer.replay_refusal || mayEdit || mayDelete;
  const close = (): void => setQuestion(undefined);
  const of = { path: { id: endpoint.id }, subject: 'The endpoint' };
  const turnOn = useChange(PATCH, { ...of, verb: 'turned on' });
  const resume = useChange(PATCH, { ...of, verb: 'resumed' });
  const turnOff = useChange(PATCH, { ...of, verb: 'turned off', onDone: close });
  const suspend = useChange(PATCH, { ...of, verb: 'suspended', onDone: close });
  const remove = useChange(DELETE, {
    ...of,
    verb: 'deleted',
    // By then a refresh may have found it gone, and taken this component with it.
    announce: () => {
      toast('The endpoint was deleted.');
      if (location.hash.startsWith(`#${href}`))
        navigate(href.slice(0, href.lastIndexOf('/')), { replace: true });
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
      {mayTest && <SendTest endpointId={endpoint.id} />}
      {children}
      {hasMenu && (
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
            {mayRecover && (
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
            {mayRecover && mayDelete && <Menu.Divider />}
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
            {mayDelete && (
              <Menu.Item c="var(--bad)" leftSection={<Trash2 size={14} />} onClick={ask('delete')}>
                Delete
              </Menu.Item>
            )}
          </Menu.Dropdown>
        </Menu>
      )}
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
