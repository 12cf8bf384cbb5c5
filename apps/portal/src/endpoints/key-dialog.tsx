import { Button, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useSession } from '../api/hooks';
import type { SigningKey } from '../api/types';
import { CodeBlock } from '../ui/code-block';
import { Dialog } from '../ui/dialog';
import { Notice } from '../ui/notice';

interface Props {
  readonly title: string;
  readonly signingKey: SigningKey;
  readonly onClose: () => void;
}

/** Shows a new secret or public key. A stray click does not close it: it may be the only chance. */
export function KeyDialog({ title, signingKey, onClose }: Props): ReactNode {
  const { rules } = useSession();
  const { secret, public_key } = signingKey;
  const label = secret ? 'Signing secret' : 'Public key';
  return (
    <Dialog title={title} size="lg" onClose={onClose} closeOnClickOutside={false}>
      <Stack>
        <Text>
          Give your server this {label.toLowerCase()}, so that it can verify each request.
        </Text>
        <CodeBlock label={label} text={secret ?? public_key ?? ''} />
        {secret && !rules.reveal_secret && (
          <Notice tone="warn" title="Copy it now" text="It will not be shown again." />
        )}
        <Button ml="auto" onClick={onClose}>
          Done
        </Button>
      </Stack>
    </Dialog>
  );
}
