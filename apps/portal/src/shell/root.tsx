import '@mantine/core/styles.css';
import '@mantine/notifications/styles.css';
import './palette.css';
import { MantineProvider } from '@mantine/core';
import { Notifications } from '@mantine/notifications';
import { QueryClientProvider, useQuery } from '@tanstack/react-query';
import { setNonce } from 'get-nonce';
import { StrictMode, useMemo, type ReactNode } from 'react';
import { createRoot } from 'react-dom/client';
import { Router } from 'wouter';
import { queryClient } from '../api/query-client';
import { bodyOf, fetchAnswer } from '../api/request';
import { setSite, type Site } from '../api/site';
import type { Branding } from '../api/types';
import { SecretDialogs } from '../ui/secret-dialog';
import { useFragmentLocation } from './fragment-location';
import { paletteVariables, themeFor } from './theme';

// The content security policy admits only those style elements that carry this.
const nonce = document.querySelector<HTMLMetaElement>('meta[property=csp-nonce]')?.nonce ?? '';
setNonce(nonce);

const BRANDING = 'GET /v1/portal/branding';

interface Props {
  /** Takes the choice from the reader. */
  readonly colorScheme?: 'light' | 'dark';
  readonly children: (branding: Branding | undefined) => ReactNode;
}

/** The provider's theme, the router, and what shows above every page. */
export function Branded({ colorScheme, children }: Props): ReactNode {
  // Read without credentials, so that their end is still explained in the provider's name.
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
      <Router hook={useFragmentLocation}>{children(branding)}</Router>
      <SecretDialogs />
    </MantineProvider>
  );
}

/** A held Enter would press each button that the focus comes to, in one dialog after another. */
function ignoreHeldEnter(event: KeyboardEvent): void {
  if (event.key === 'Enter' && event.repeat && !(event.target instanceof HTMLTextAreaElement))
    event.preventDefault();
}

export function mount(site: Site, app: ReactNode): void {
  setSite(site);
  addEventListener('keydown', ignoreHeldEnter);
  const root = document.getElementById('root');
  if (!root) return;
  createRoot(root).render(
    <StrictMode>
      <QueryClientProvider client={queryClient}>{app}</QueryClientProvider>
    </StrictMode>,
  );
}
