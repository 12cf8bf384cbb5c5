import { useStore } from '@mantine/store';
import type { ReactNode } from 'react';
import { ReaderContext } from '../../api/surroundings';
import type { Branding } from '../../api/types';
import { Opening } from '../../shell/screen';
import { Shell } from '../shell';
import { OperatorContext, operatorOf } from './session';
import { SignInPage } from './sign-in-page';
import { findSession, standing } from './signing-in';

/** Asks for a key in place of the page, and leaves the address alone, so that it opens afterwards. */
export function Gate({ branding }: { branding?: Branding }): ReactNode {
  const { session, absence, error = null } = useStore(standing);
  if (session === undefined) {
    const retry = (): void => void findSession();
    return <Opening branding={branding} what="The console" error={error} onRetry={retry} />;
  }
  const provider = branding?.name ?? 'Hookjet';
  if (!session) return <SignInPage branding={branding} provider={provider} absence={absence} />;
  const operator = operatorOf(session, provider);
  return (
    <OperatorContext value={operator}>
      <ReaderContext value={operator}>
        <Shell branding={branding} />
      </ReaderContext>
    </OperatorContext>
  );
}
