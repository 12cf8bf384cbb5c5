import { Button, Center, Loader } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { CloudOff, Link2Off } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { link } from '../api/link';
import { request } from '../api/request';
import { SessionContext } from '../api/hooks';
import type { Branding } from '../api/types';
import { Empty } from '../ui/empty';
import { Brand } from './brand';
import { isUnauthorized, SESSION_KEY } from './query-client';
import { Shell } from './shell';

const RECHECK_MS = 30_000;

/** Opens the portal while the link is good, and says why when it is not. */
export function Gate({ branding }: { branding?: Branding }): ReactNode {
  const { data, error, refetch } = useQuery({
    queryKey: [SESSION_KEY],
    queryFn: () => request('GET /v1/portal/session'),
    enabled: (query) => link.token !== null && !isUnauthorized(query.state.error),
    refetchInterval: RECHECK_MS,
  });
  const expired = isUnauthorized(error);
  useEffect(() => {
    // The page that embeds this one can then fetch a new link. The message holds nothing private.
    if (expired) parent.postMessage({ type: 'hookjet.portal.expired' }, '*');
  }, [expired]);

  if (data && !expired) {
    return (
      <SessionContext value={data}>
        <Shell />
      </SessionContext>
    );
  }
  const provider = branding?.name ?? 'the product that sent you here';
  return (
    <Center component="main" mih="100dvh" p="md" style={{ flexDirection: 'column' }}>
      {branding && <Brand branding={branding} />}
      {expired || link.token === null ? (
        <Empty
          icon={Link2Off}
          level={1}
          title={expired ? 'This link has expired' : 'This page needs a link'}
          text={`Go back to ${provider} and open your webhooks again. Your endpoints keep receiving events meanwhile.`}
        />
      ) : error ? (
        <Empty icon={CloudOff} level={1} title="Webhooks could not be opened" text={error.message}>
          <Button onClick={() => void refetch()}>Try again</Button>
        </Empty>
      ) : (
        <Loader mt="xl" role="status" aria-label="Loading" />
      )}
    </Center>
  );
}
