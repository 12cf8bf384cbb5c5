import {
  ActionIcon,
  Container,
  Group,
  Text,
  useComputedColorScheme,
  useMantineColorScheme,
} from '@mantine/core';
import { useStore } from '@mantine/store';
import { Moon, Sun } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { link } from '../api/link';
import { useSession } from '../api/hooks';
import { OtherChanges } from '../ui/change-notice';
import { Status } from '../ui/values';
import { Brand } from './brand';
import { Pages, SECTIONS } from './pages';
import classes from './shell.module.css';

function ThemeToggle(): ReactNode {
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

export function Shell(): ReactNode {
  const { branding, workspace, user, read_only } = useSession();
  const { theme } = useStore(link);
  const [location] = useLocation();
  return (
    <>
      <header className={classes.header}>
        <Container size="lg">
          <Group justify="space-between" wrap="nowrap" h={56}>
            <Brand branding={branding} />
            <Group gap="sm" wrap="nowrap" maw="50%">
              <Text c="dimmed" truncate>
                <Text span inherit visibleFrom="xs">
                  {user.name} ·{' '}
                </Text>
                {workspace.name}
              </Text>
              {read_only && <Status tone="idle" label="Read-only" />}
              {!theme && <ThemeToggle />}
            </Group>
          </Group>
          <nav className={classes.tabs} aria-label="Sections">
            {SECTIONS.filter(({ adminsOnly }) => user.admin || !adminsOnly).map(
              ({ href, label }) => (
                <Link
                  key={href}
                  href={href}
                  className={classes.tab}
                  aria-current={location.startsWith(href) ? 'page' : undefined}
                >
                  {label}
                </Link>
              ),
            )}
          </nav>
        </Container>
      </header>
      <Container component="main" size="lg" pt="lg" pb={64}>
        <OtherChanges />
        <Pages />
      </Container>
    </>
  );
}
