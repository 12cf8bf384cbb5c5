import { MantineProvider } from '@mantine/core';
import { Notifications } from '@mantine/notifications';
import { QueryClientProvider, useQuery } from '@tanstack/react-query';
import { setNonce } from 'get-nonce';
import { useMemo, type ReactNode } from 'react';
import { Router } from 'wouter';
import { useHashLocation } from 'wouter/use-hash-location';
import { link } from '../api/link';
import { request } from '../api/request';
import { Gate } from './gate';
import { queryClient } from './query-client';
import { paletteVariables, themeFor } from './theme';

// The content security policy admits only those style elements that carry this.
const nonce = document.querySelector<HTMLMetaElement>('meta[property=csp-nonce]')?.nonce ?? '';
setNonce(nonce);

function Branded(): ReactNode {
  // Read without the link, so that an expired one is still explained in the provider's name.
  const { data: branding, isPending } = useQuery({
    queryKey: ['branding'],
    queryFn: () => request('GET /v1/portal/branding'),
    staleTime: Infinity,
    retry: false,
  });
  const theme = useMemo(() => themeFor(branding?.color), [branding]);
  if (isPending) return null;
  return (
    <MantineProvider
      theme={theme}
      cssVariablesResolver={paletteVariables}
      defaultColorScheme="auto"
      forceColorScheme={link.theme}
      getStyleNonce={() => nonce}
    >
      <Notifications position="bottom-left" />
      <Router hook={useHashLocation}>
        <Gate branding={branding} />
      </Router>
    </MantineProvider>
  );
}

export function App(): ReactNode {
  return (
    <QueryClientProvider client={queryClient}>
      <Branded />
    </QueryClientProvider>
  );
}
