import { useDebouncedValue } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { Link2Off, UserX } from 'lucide-react';
import type { ReactNode } from 'react';
import { SessionContext } from '../api/hooks';
import { SESSION_KEY } from '../api/query-client';
import { request } from '../api/request';
import type { Branding } from '../api/types';
import { Opening, Screen } from '../shell/screen';
import { Empty } from '../ui/empty';
import classes from './gate.module.css';
import { type Ending, isFramed, needsRenewal } from './link';
import { Shell } from './shell';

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
  return <Empty icon={isDeactivated ? UserX : Link2Off} title={TITLES[ending]} text={text} />;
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
        <Opening branding={branding} what="Webhooks" error={error} onRetry={() => void refetch()} />
      )}
    </>
  );
}
