import { Box, Button, PasswordInput, Stack, Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { useRef, useState, type FormEvent, type ReactNode } from 'react';
import { ApiError } from '../../api/api-error';
import type { Branding } from '../../api/types';
import { Screen } from '../../shell/screen';
import { type Explanation, Notice } from '../../ui/notice';
import { Panel } from '../../ui/panel';
import { Mono } from '../../ui/values';
import { type Absence, signIn } from './signing-in';

const ABSENCES: Readonly<Record<Absence, Explanation>> = {
  ended: {
    title: 'Your session has ended',
    text: 'It expired, or its key was deleted. Sign in again to go on where you were.',
  },
  'link-refused': {
    title: 'This link no longer works',
    text: 'A sign-in link works once, and only for a short time. Use a key instead.',
  },
};

function faultIn(error: unknown): string {
  const isRefused = error instanceof ApiError && [401, 403].includes(error.status);
  return isRefused ? 'That is not an operator key of this installation' : (error as Error).message;
}

function KeyForm(): ReactNode {
  // Not in the state, from which React would copy it into the markup.
  const field = useRef<HTMLInputElement>(null);
  const [fault, setFault] = useState<string>();
  const [isAsking, setAsking] = useState(false);
  const refuse = (why: string): void => {
    setFault(why);
    field.current?.focus();
  };
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    const key = field.current?.value.trim();
    if (!key) return refuse('Enter a key');
    if (isAsking) return;
    setAsking(true);
    signIn(key)
      .catch((error: unknown) => refuse(faultIn(error)))
      .finally(() => setAsking(false));
  };
  return (
    <Stack component="form" onSubmit={submit}>
      <PasswordInput
        ref={field}
        label="Operator key"
        autoComplete="off"
        autoFocus
        error={fault}
        errorProps={{ role: 'alert' }}
        aria-invalid={Boolean(fault)}
        onChange={() => setFault(undefined)}
      />
      <Button type="submit" loading={isAsking}>
        Sign in
      </Button>
    </Stack>
  );
}

interface Props {
  readonly branding?: Branding;
  readonly provider: string;
  readonly absence?: Absence;
}

export function SignInPage({ branding, provider, absence }: Props): ReactNode {
  useDocumentTitle(`Sign in · ${provider} console`);
  return (
    <Screen branding={branding}>
      <Box w="100%" maw={400} mt="lg" mb="15vh">
        <Panel>
          <Stack p="xs">
            <Title>Sign in to the console</Title>
            {absence && <Notice tone="warn" role="status" {...ABSENCES[absence]} />}
            <KeyForm />
          </Stack>
        </Panel>
        <Text c="dimmed" size="xs" ta="center" mt="md" px="md">
          An admin can give you a key of your own. The first is the one in{' '}
          <Mono>HOOKJET_OPERATOR_KEY</Mono>.
        </Text>
      </Box>
    </Screen>
  );
}
