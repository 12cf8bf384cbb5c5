import type { Schemas } from '@hookjet/api-types';
import { Stack, Text, ThemeIcon, Title, VisuallyHidden } from '@mantine/core';
import { Check, Plus, Send } from 'lucide-react';
import type { ReactNode } from 'react';
import { LIVE_MS, useRead } from '../../api/hooks';
import { CodeBlock } from '../../ui/code-block';
import { Panel } from '../../ui/panel';
import { ADD_ENDPOINT, NewEndpointDialog } from '../endpoints/new-endpoint-dialog';
import { PUBLISH, SendEventDialog } from '../events/send-event-dialog';
import { DialogButton } from '../parts/dialog-button';
import { InWorkspace, WorkspaceLink } from '../parts/workspace';
import { useOperator } from '../session/session';
import { CREATE_WORKSPACE, NewWorkspaceDialog } from '../workspaces/new-workspace-dialog';
import classes from './overview.module.css';

interface StepProps {
  readonly number: number;
  readonly title: string;
  readonly text: ReactNode;
  readonly isDone?: boolean;
  readonly children: ReactNode;
}

function Step({ number, title, text, isDone, children }: StepProps): ReactNode {
  return (
    <li>
      <ThemeIcon
        variant={isDone ? 'filled' : 'default'}
        radius="xl"
        size={26}
        fz="xs"
        fw={600}
        aria-hidden
      >
        {isDone ? <Check size={14} /> : number}
      </ThemeIcon>
      <Stack gap={4} flex={1} miw={0} mt={3}>
        <Title order={3}>
          {title}
          {isDone && <VisuallyHidden> (done)</VisuallyHidden>}
        </Title>
        <Text c="dimmed">{text}</Text>
        {!isDone && children}
      </Stack>
    </li>
  );
}

const quoted = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

function curlFor(workspace: string): string {
  const event = { workspace, type: 'invoice.paid', data: { total: 4200 } };
  return [
    `curl ${new URL('../v1/events', location.href).href}`,
    `-H "Authorization: Bearer $HOOKJET_KEY" -H 'Content-Type: application/json'`,
    `-d ${quoted(JSON.stringify(event))}`,
  ].join(' \\\n  ');
}

/** In place of the figures, until the installation has had an event. */
export function FirstSteps({ has }: { has: Schemas['ExistenceView'] }): ReactNode {
  const { may } = useOperator();
  const list = useRead('GET /v1/workspaces', { query: { limit: 1 } }, { refreshMs: 2 * LIVE_MS });
  const ws = list.data?.data[0]?.id;
  const look = { mt: 6, mr: 'auto' };
  const inIt = (dialog: ReactNode): ReactNode => ws && <InWorkspace id={ws}>{dialog}</InWorkspace>;
  const hint = may(PUBLISH)
    ? 'Three steps lead to a first webhook.'
    : 'No event has been published yet. An admin can take these steps.';
  return (
    <Panel title="Send your first event" hint={hint} flush>
      <ol className={classes.steps}>
        <Step
          number={1}
          title="Create a workspace"
          text={
            ws ? (
              <>
                The next steps use <WorkspaceLink id={ws} />.
              </>
            ) : (
              'Each of your customers has one.'
            )
          }
          isDone={has.workspace}
        >
          {may(CREATE_WORKSPACE) && (
            <DialogButton
              {...look}
              icon={Plus}
              dialog={(close) => <NewWorkspaceDialog onClose={close} />}
            >
              Create workspace
            </DialogButton>
          )}
        </Step>
        <Step
          number={2}
          title="Add an endpoint"
          text="It is the URL that gets the webhooks. Customers add their own in the portal."
          isDone={has.endpoint}
        >
          {ws && may(ADD_ENDPOINT) && (
            <DialogButton
              {...look}
              icon={Plus}
              dialog={(close) => inIt(<NewEndpointDialog onClose={close} />)}
            >
              Add endpoint
            </DialogButton>
          )}
        </Step>
        <Step
          number={3}
          title="Send an event"
          text="Send one from here, and see what becomes of it. Your services will publish with a producer key."
        >
          {ws && may(PUBLISH) && (
            <>
              <DialogButton
                {...look}
                mb="xs"
                variant={has.endpoint ? 'filled' : 'default'}
                icon={Send}
                dialog={(close) => inIt(<SendEventDialog onClose={close} />)}
              >
                Send an event
              </DialogButton>
              <CodeBlock captioned label="Or from a terminal" text={curlFor(ws)} />
            </>
          )}
        </Step>
      </ol>
    </Panel>
  );
}
