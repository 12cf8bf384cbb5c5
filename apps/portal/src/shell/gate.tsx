import { Button, Center, Loader } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { CloudOff, Link2Off, UserX } from 'lucide-react';
import type { ReactNode } from 'react';
import { SessionContext } from '../api/hooks';
import { type Ending, isFramed, needsRenewal } from '../api/link';
import { SESSION_KEY } from '../api/query-client';
import { request } from '../api/request';
import type { Branding } from '../api/types';
import { Empty } from '../ui/empty';
import { Brand } from './brand';
import { Shell } from './shell';
import classes from './shell.module.css';

const RECHECK_MS = 30_000;
/** A renewal that is quicker than this goes unnoticed. */
const UNNOTICED_MS = 1500;

const TITLES: Record<Ending, string> = {
  missing: 'This page needs a link',
  expired: 'This link has expired',
  unknown: 'This link does not work',
  deactivated: 'Your account is deactivated',
};

function Ended({ ending, provider }: { ending: Ending; provider: string }): ReactNode {
  const isDeactivated = ending === 'deactivated';
  const text = isDeactivated
    ? 'Ask an admin of your workspace to activate it again.'
    : `Go back to ${provider} and open your webhooks again. Your endpoints keep receiving events meanwhile.`;
  return (
    <Empty icon={isDeactivated ? UserX : Link2Off} level={1} title={TITLES[ending]} text={text} />
  );
}

function Screen(props: {
  branding?: Branding;
  className?: string;
  children: ReactNode;
}): ReactNode {
  const { branding, className, children } = props;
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

/** Opens the portal while the link is good, and says why when it is not. */
export function Gate({ branding, ending }: { branding?: Branding; ending?: Ending }): ReactNode {
  const { data, error, refetch } = useQuery({
    queryKey: SESSION_KEY,
    queryFn: () => request('GET /v1/portal/session'),
    refetchInterval: RECHECK_MS,
  });
  const [lastingEnding] = useDebouncedValue(ending, UNNOTICED_MS);
  const mayPassUnnoticed = isFramed && needsRenewal(ending) && !lastingEnding;
  const shown = mayPassUnnoticed ? undefined : ending;
  return (
    <>
      {data && (
        <SessionContext value={data}>
          <div className={classes.pages}>
            <Shell />
          </div>
        </SessionContext>
      )}
      {shown && (
        <Screen branding={branding} className={classes.ended}>
          <Ended ending={shown} provider={branding?.name ?? 'the product that sent you here'} />
        </Screen>
      )}
      {!data && !shown && (
        <Screen branding={branding}>
          {error ? (
            <Empty
              icon={CloudOff}
              level={1}
              title="Webhooks could not be opened"
              text={error.message}
            >
              <Button onClick={() => void refetch()}>Try again</Button>
            </Empty>
          ) : (
            <Loader mt="xl" role="status" aria-label="Loading" />
          )}
        </Screen>
      )}
    </>
  );
}
