import { Anchor, Button, Group, Stack, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import { useRules, useWorkspaceRequest, type Versioned } from '../../api/hooks';
import { path } from '../../api/request';
import type { Endpoint } from '../../api/types';
import { BusyButton } from '../../ui/change-button';
import { CodeBlock } from '../../ui/code-block';
import { Panel } from '../../ui/panel';
import { toastError } from '../../ui/toast';
import { Time } from '../../ui/values';
import { dateAndTime } from '../../ui/wording';
import { useMayChange } from '../endpoint';
import { RotateDialog } from './rotate-dialog';

interface Reveal {
  readonly secret: string | undefined;
  readonly isPending: boolean;
  readonly toggle: () => void;
}

/** The secret is hidden again when the endpoint changes, since that may have been a rotation. */
function useReveal({ id, version }: Versioned<Endpoint>): Reveal {
  const send = useWorkspaceRequest();
  const reveal = useMutation({
    mutationFn: async () => ({
      version,
      ...(await send('POST /v1/workspaces/{ws}/endpoints/{id}/secret', { path: { id } })),
    }),
    onError: toastError,
  });
  const secret = reveal.data?.version === version ? reveal.data?.secret : undefined;
  const toggle = (): void => (secret ? reveal.reset() : reveal.mutate());
  return { secret, isPending: reveal.isPending, toggle };
}

export function SigningPanel({ endpoint }: { endpoint: Versioned<Endpoint> }): ReactNode {
  const rules = useRules();
  const mayChange = useMayChange(endpoint);
  const [rotating, setRotating] = useState(false);
  const reveal = useReveal(endpoint);
  const { public_key, previous_secret_expires_at: overlapEnd } = endpoint;
  const [title, noun] = public_key ? ['Public key (Ed25519)', 'key'] : ['Signing secret', 'secret'];
  const shown = public_key ?? reveal.secret;
  const actions = mayChange && (
    <Group gap="xs">
      {!public_key && rules.reveal_secret && (
        <BusyButton variant="default" size="xs" isBusy={reveal.isPending} onPress={reveal.toggle}>
          {shown ? 'Hide' : 'Reveal'}
        </BusyButton>
      )}
      <Button variant="default" size="xs" onClick={() => setRotating(true)}>
        Rotate
      </Button>
    </Group>
  );
  return (
    <Panel title={title} actions={actions}>
      <Stack gap="xs">
        {shown ? (
          <CodeBlock label={title} text={shown} />
        ) : (
          <Text c="dimmed" bg="var(--inset)" px="sm" py={11} bdrs="md">
            {rules.reveal_secret ? '•'.repeat(28) : 'Shown only once. Rotate it to get a new one.'}
          </Text>
        )}
        {overlapEnd && (
          <Text c="var(--warn)">
            The last of the old {noun}s stops signing <Time at={overlapEnd} />, on{' '}
            {dateAndTime(overlapEnd)}.{mayChange && ' To revoke one sooner, choose Rotate.'}
          </Text>
        )}
        <Text c="dimmed">
          Your server uses it to check that a request is genuine.{' '}
          <Anchor component={Link} href={path`/verify/${endpoint.id}`}>
            Get the code
          </Anchor>
        </Text>
      </Stack>
      {rotating && (
        <RotateDialog endpoint={endpoint} noun={noun} onClose={() => setRotating(false)} />
      )}
    </Panel>
  );
}
