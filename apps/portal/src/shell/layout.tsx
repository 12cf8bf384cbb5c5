import {
  ActionIcon,
  Container,
  useComputedColorScheme,
  useMantineColorScheme,
} from '@mantine/core';
import { Moon, Sun } from 'lucide-react';
import type { ReactNode } from 'react';
import { OtherChanges } from '../ui/change-notice';
import { SiteNameContext } from '../ui/page';
import { type Tab, Tabs } from '../ui/tabs';
import classes from './layout.module.css';

export function ThemeToggle(): ReactNode {
  const { setColorScheme } = useMantineColorScheme();
  const other = useComputedColorScheme() === 'dark' ? 'light' : 'dark';
  return (
    <ActionIcon
      variant="default"
      size={30}
      aria-label={`Use the ${other} theme`}
      onClick={() => setColorScheme(other)}
    >
      {other === 'dark' ? <Moon size={15} /> : <Sun size={15} />}
    </ActionIcon>
  );
}

interface Props {
  /** Ends the title of each page. */
  readonly name: string;
  /** The row above the sections. */
  readonly top: ReactNode;
  readonly sections: readonly Tab[];
  readonly children: ReactNode;
}

export function Layout({ name, top, sections, children }: Props): ReactNode {
  return (
    <SiteNameContext value={name}>
      <header className={classes.header}>
        <Container size="lg">
          {top}
          <Tabs label="Sections" tabs={sections} />
        </Container>
      </header>
      <Container component="main" size="lg" pt="lg" pb={64}>
        <OtherChanges />
        {children}
      </Container>
    </SiteNameContext>
  );
}
