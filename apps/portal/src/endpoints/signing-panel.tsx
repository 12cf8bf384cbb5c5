import { Anchor, Button, Checkbox, Group, Stack, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import { path } from '../api/request';
import { useChange, useSession } from '../api/hooks';
import type { Endpoint } from '../api/types';
import { CodeBlock } from '../ui/code-block';
import { Confirm } from '../ui/dialog';
import { Panel } from '../ui/panel';
import { Time } from '../ui/values';
import { toastError } from '../ui/toast';
import { dateAndTime, duration } from '../ui/wording';
import { KeyDialog } from './key-dialog';
import { useMayChange } from './endpoint';

interface RotationProps {
  readonly endpoint: Endpoint;
  readonly noun: string;
  readonly onClose: () => void;
}

function Rotation({ endpoint, noun, onClose }: RotationProps): ReactNode {
  const overlap = useSession().rules.rotation_overlap_ms;
  const [revoke, setRevoke] = useState(false);
  const body = { overlap: revoke ? '0s' : undefined };
  const rotate = useChange((send) =>
    send('POST /v1/workspaces/{ws}/endpoints/{id}/rotate-secret', {
      path: { id: endpoint.id },
      body,
    }),
  );
  if (rotate.data) {
    return <KeyDialog title={`Your new ${noun}`} signingKey={rotate.data} onClose={onClose} />;
  }
  const old =
    overlap > 0 && !revoke
      ? `The old one signs beside it for ${duration(overlap)}: update your server in that time.`
      : 'The old one stops at once, so your server will refuse requests until you update it.';
  return (
    <Confirm
      title={`Rotate the ${noun}?`}
      text={`A new ${noun} signs from now on. ${old}`}
      action="Rotate"
      change={rotate}
      onConfirm={() => rotate.mutate()}
      onClose={onClose}
    >
      {overlap > 0 && (
        <Checkbox
          label={`Revoke every old ${noun} now, as after a leak`}
          checked={revoke}
          onChange={({ target }) => setRevoke(target.checked)}
        />
      )}
    </Confirm>
  );
}

export function SigningPanel({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const { rules } = useSession();
  const mayChange = useMayChange(endpoint);
  const [rotating, setRotating] = useState(false);
  const reveal = useChange((send) =>
    send('POST /v1/workspaces/{ws}/endpoints/{id}/secret', { path: { id: endpoint.id } }),
  );
  const { public_key, previous_secret_expires_at: overlapEnd } = endpoint;
  const [title, noun] = public_key ? ['Public key (Ed25519)', 'key'] : ['Signing secret', 'secret'];
  const shown = public_key ?? reveal.data?.secret;
  const toggle = (): void =>
    shown ? reveal.reset() : reveal.mutate(undefined, { onError: toastError });
  const startRotating = (): void => {
    reveal.reset();
    setRotating(true);
  };
  const actions = mayChange && (
    <Group gap="xs">
      {!public_key && rules.reveal_secret && (
        <Button variant="default" size="xs" onClick={toggle}>
          {shown ? 'Hide' : 'Reveal'}
        </Button>
      )}
      <Button variant="default" size="xs" onClick={startRotating}>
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
            The previous {noun} stops signing <Time at={overlapEnd} />, on {dateAndTime(overlapEnd)}
            .
          </Text>
        )}
        <Text c="dimmed">
          Your server uses it to check that a request is genuine.{' '}
          <Anchor component={Link} href={path`/verify/${endpoint.id}`}>
            Get the code
          </Anchor>
        </Text>
      </Stack>
      {rotating && <Rotation endpoint={endpoint} noun={noun} onClose={() => setRotating(false)} />}
    </Panel>
  );
}
