import { Button, Center, Loader } from '@mantine/core';
import { CloudOff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Branding } from '../api/types';
import { Empty } from '../ui/empty';
import { Brand } from './brand';

interface Props {
  readonly branding?: Branding;
  readonly className?: string;
  readonly children: ReactNode;
}

/** What takes the whole window while there is no session. */
export function Screen({ branding, className, children }: Props): ReactNode {
  return (
    <Center
      component="main"
      className={className}
      mih="100dvh"
      p="md"
      style={{ flexDirection: 'column' }}
    >
      {branding && <Brand branding={branding} />}
      {children}
    </Center>
  );
}

interface OpeningProps extends Pick<Props, 'branding'> {
  readonly what: string;
  readonly error: Error | null;
  readonly onRetry: () => void;
}

/** While the session is being read, or cannot be. */
export function Opening({ branding, what, error, onRetry }: OpeningProps): ReactNode {
  return (
    <Screen branding={branding}>
      {error ? (
        <Empty icon={CloudOff} title={`${what} could not be opened`} text={error.message}>
          <Button onClick={onRetry}>Try again</Button>
        </Empty>
      ) : (
        <Loader mt="xl" role="status" aria-label="Loading" />
      )}
    </Screen>
  );
}
