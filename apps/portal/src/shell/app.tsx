import { MantineProvider } from '@mantine/core';
import { useWindowEvent } from '@mantine/hooks';
import { Notifications } from '@mantine/notifications';
import { useStore } from '@mantine/store';
import { QueryClientProvider, useQuery } from '@tanstack/react-query';
import { setNonce } from 'get-nonce';
import { useMemo, type ReactNode } from 'react';
import { Router } from 'wouter';
import { link } from '../api/link';
import { queryClient } from '../api/query-client';
import { bodyOf, fetchAnswer } from '../api/request';
import { SecretDialogs } from '../ui/secret-dialog';
import { useFragmentLocation } from './fragment-location';
import { Gate } from './gate';
import { useRenewal } from './renewal';
import { paletteVariables, themeFor } from './theme';

// The content security policy admits only those style elements that carry this.
const nonce = document.querySelector<HTMLMetaElement>('meta[property=csp-nonce]')?.nonce ?? '';
setNonce(nonce);

const BRANDING = 'GET /v1/portal/branding';

function Branded(): ReactNode {
  const { theme: colorScheme, ending } = useStore(link);
  useRenewal(ending);
  // Read without the link, so that an expired one is still explained in the provider's name.
  const { data: branding, isPending } = useQuery({
    queryKey: ['branding'],
    queryFn: async () => bodyOf<typeof BRANDING>(await fetchAnswer(BRANDING, {}, null)),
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
      forceColorScheme={colorScheme}
      getStyleNonce={() => nonce}
    >
      <Notifications position="bottom-left" />
      <Router hook={useFragmentLocation}>
        <Gate branding={branding} ending={ending} />
      </Router>
      <SecretDialogs />
    </MantineProvider>
  );
}

/** A held Enter would press each button that the focus comes to, in one dialog after another. */
function ignoreHeldEnter(event: KeyboardEvent): void {
  if (event.key === 'Enter' && event.repeat && !(event.target instanceof HTMLTextAreaElement))
    event.preventDefault();
}

export function App(): ReactNode {
  useWindowEvent('keydown', ignoreHeldEnter);
  return (
    <QueryClientProvider client={queryClient}>
      <Branded />
    </QueryClientProvider>
  );
}
