import { Button, Checkbox, Stack, Text } from '@mantine/core';
import { createStore, useStore } from '@mantine/store';
import { useState, type ReactNode } from 'react';
import { CodeBlock } from './code-block';
import { Dialog } from './dialog';
import { useWarningOnLeaving } from './leaving';
import { Notice } from './notice';

export interface NewSecret {
  readonly title: string;
  readonly text: string;
  readonly label: string;
  readonly value: string;
  /** It cannot be had again. */
  readonly once: boolean;
}

/** Above the other dialogs. */
const LAYER = 300;

const untaken = createStore<{ secrets: readonly NewSecret[] }>({ secrets: [] });

/** Shows it until the reader says that they have it, whatever becomes of the page or the link. */
export function showSecret(secret: NewSecret): void {
  untaken.setState(({ secrets }) => ({ secrets: [...secrets, secret] }));
}

export const useIsSecretShown = (): boolean => useStore(untaken).secrets.length > 0;

const takeFirst = (): void => untaken.setState(({ secrets }) => ({ secrets: secrets.slice(1) }));

function SecretDialog({ title, text, label, value, once }: NewSecret): ReactNode {
  const [isCopied, setCopied] = useState(false);
  useWarningOnLeaving(once);
  return (
    <Dialog
      title={title}
      size="lg"
      zIndex={LAYER}
      data-stays
      withCloseButton={false}
      onClose={() => undefined}
    >
      {/* The focus starts on the text, where a stray Enter does nothing. */}
      <Stack data-autofocus tabIndex={-1} style={{ outline: 'none' }}>
        <Text>{text}</Text>
        <CodeBlock label={label} text={value} />
        {once && (
          <>
            <Notice tone="warn" title="Copy it now" text="It will not be shown again." />
            <Checkbox
              label="I have copied it"
              checked={isCopied}
              onChange={({ target }) => setCopied(target.checked)}
            />
          </>
        )}
        <Button
          ml="auto"
          disabled={once && !isCopied}
          onClick={({ detail: clicks }) => clicks > 1 || takeFirst()}
        >
          Done
        </Button>
      </Stack>
    </Dialog>
  );
}

export function SecretDialogs(): ReactNode {
  const [first] = useStore(untaken).secrets;
  return first && <SecretDialog key={first.value} {...first} />;
}
