import { useStore } from '@mantine/store';
import type { ReactNode } from 'react';
import { Branded, mount } from '../shell/root';
import { Gate } from './gate';
import { link } from './link';
import { useRenewal } from './renewal';
import { PORTAL } from './site';

function App(): ReactNode {
  const { theme, ending } = useStore(link);
  useRenewal(ending);
  return (
    <Branded colorScheme={theme}>
      {(branding) => <Gate branding={branding} ending={ending} />}
    </Branded>
  );
}

mount(PORTAL, <App />);
