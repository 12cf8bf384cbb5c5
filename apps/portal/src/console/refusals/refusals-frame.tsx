import type { ReactNode } from 'react';
import { Page } from '../../ui/page';
import { Subtabs } from '../parts/subtabs';

const TABS = [
  { href: '/refusals', label: 'Refused events' },
  { href: '/refusals/set-aside', label: 'Set aside' },
];

export function RefusalsFrame({ children }: { children: ReactNode }): ReactNode {
  return (
    <Page title="Refusals" hint="When an event never arrived, look here first.">
      <Subtabs label="Kinds of refusal" tabs={TABS} />
      {children}
    </Page>
  );
}
