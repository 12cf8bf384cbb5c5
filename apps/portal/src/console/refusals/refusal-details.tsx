import type { Schemas } from '@hookjet/api-types';
import { Group, Stack, Text } from '@mantine/core';
import { RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { useChange } from '../../api/change';
import { LIVE_MS, useRead } from '../../api/hooks';
import { ChangeButton } from '../../ui/change-button';
import { ChangeNotice } from '../../ui/change-notice';
import { CodeBlock } from '../../ui/code-block';
import { Loaded } from '../../ui/loaded';
import { Notice } from '../../ui/notice';
import { ExactTime, Facts, Mono } from '../../ui/values';
import { headerLines } from '../../ui/wording';
import { Producer } from '../keys/producer';
import { ConfirmChange } from '../parts/confirm-change';
import { DialogButton } from '../parts/dialog-button';
import { useOperator } from '../session/session';
import { announceRetry, causeOf, DISCARD_REFUSALS, type Refusal, RETRY_REFUSALS } from './refusal';

const TRANSPORTS: Readonly<Record<Refusal['transport'], string>> = {
  rest: 'REST',
  grpc: 'gRPC',
  nats: 'NATS',
  source: 'A source',
  outbox: 'The outbox',
};

interface Props {
  readonly id: string;
  /** Its event has been accepted after all, so the refusal is gone. */
  readonly onAccepted?: () => void;
}

function Actions({ id, onAccepted }: Props): ReactNode {
  const { may } = useOperator();
  const retry = useChange(RETRY_REFUSALS, {
    subject: 'The event',
    verb: 'retried',
    about: id,
    announce: announceRetry,
    onDone: ({ left }) => left === 0 && onAccepted?.(),
  });
  const discardDialog = (close: () => void): ReactNode => (
    <ConfirmChange
      danger
      title="Discard this message?"
      text="It is the only copy of its event, which can then never be sent. The record of its refusal stays."
      action="Discard"
      route={DISCARD_REFUSALS}
      of={{ subject: 'The message', verb: 'discarded' }}
      body={{ ids: [id] }}
      onClose={close}
    />
  );
  if (!may(RETRY_REFUSALS)) return null;
  return (
    <>
      <Group gap="xs">
        <ChangeButton change={retry} body={{ ids: [id] }} leftSection={<RotateCw size={14} />}>
          Retry
        </ChangeButton>
        {may(DISCARD_REFUSALS) && (
          <DialogButton variant="default" dialog={discardDialog}>
            Discard
          </DialogButton>
        )}
      </Group>
      <ChangeNotice change={retry} />
    </>
  );
}

function Message({ subject, headers, body }: Schemas['WholeRefusalView']): ReactNode {
  const lines = headerLines(headers ?? {});
  return (
    <>
      {subject && <CodeBlock captioned label="Subject" text={subject} />}
      {lines && <CodeBlock captioned label="Headers" text={lines} />}
      {body === null ? (
        <Text c="dimmed">Your role does not see the message.</Text>
      ) : (
        <CodeBlock captioned label="Message" text={body} />
      )}
    </>
  );
}

const mono = (text: string | null): ReactNode => text && <Mono>{text}</Mono>;

export function RefusalDetails(props: Props): ReactNode {
  const query = useRead(
    'GET /v1/refusals/{id}',
    { path: { id: props.id } },
    { refreshMs: 3 * LIVE_MS },
  );
  return (
    <Loaded query={query}>
      {(refusal) => (
        <Stack>
          <Notice tone="bad" title={causeOf(refusal)} text={refusal.detail} />
          <Text>
            {refusal.kept
              ? 'Nobody was told, so this is the only copy of the event. It can be retried once the cause is mended, within a week of its refusal.'
              : 'Its producer was told, or its message has been discarded. Only the producer can send it again.'}
          </Text>
          {refusal.kept && <Actions {...props} />}
          <Facts
            of={{
              Refused: <ExactTime at={refusal.refused_at} />,
              Workspace: mono(refusal.workspace),
              'Event type': mono(refusal.event_type),
              'Event ID': mono(refusal.event_id),
              Reference: mono(refusal.reference),
              'Published by': <Producer of={refusal} />,
              Through: !refusal.source && TRANSPORTS[refusal.transport],
              'Refusal ID': mono(refusal.id),
            }}
          />
          {refusal.kept && <Message {...refusal} />}
        </Stack>
      )}
    </Loaded>
  );
}
