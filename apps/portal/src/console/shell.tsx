import { Button, Group, Menu, Text } from '@mantine/core';
import { ChevronDown, LogOut } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Branding } from '../api/types';
import { Brand } from '../shell/brand';
import { Layout, ThemeToggle } from '../shell/layout';
import { toastError } from '../ui/toast';
import { dateAndTime } from '../ui/wording';
import classes from './console.module.css';
import { Pages, useSections } from './pages';
import { SEARCH, SearchBox } from './search/search-box';
import { ROLES, useOperator } from './session/session';
import { signOut } from './session/signing-in';

function Account(): ReactNode {
  const { key, role, expires_at } = useOperator();
  const leave = (): void =>
    void signOut().catch(({ message }: Error) =>
      toastError({ message: `You are still signed in. ${message}` }),
    );
  return (
    <Menu position="bottom-end" shadow="md" width={280} withInitialFocusPlaceholder={false}>
      <Menu.Target>
        <Button variant="default" size="xs" maw="34vw" rightSection={<ChevronDown size={14} />}>
          <Text span inherit truncate maw={160} lh={2}>
            {key?.name ?? 'Root key'}
          </Text>
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label c="var(--text)" fz="sm" fw={400}>
          <Text fw={600}>{ROLES[role].label}</Text>
          <Text size="xs" c="dimmed">
            {ROLES[role].text} {expires_at && `Signed in until ${dateAndTime(expires_at)}.`}
          </Text>
        </Menu.Label>
        <Menu.Divider />
        <Menu.Item leftSection={<LogOut size={14} />} onClick={leave}>
          Sign out
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}

export function Shell({ branding }: { branding?: Branding }): ReactNode {
  const { provider, may } = useOperator();
  const top = (
    <div className={classes.top}>
      <Group gap={8} wrap="nowrap" miw={0}>
        {branding && <Brand branding={branding} />}
        <Text c="dimmed" size="md" flex="none" visibleFrom="xs">
          Console
        </Text>
      </Group>
      {may(SEARCH) && <SearchBox />}
      <Group gap="xs" wrap="nowrap" className={classes.account}>
        <Account />
        <ThemeToggle />
      </Group>
    </div>
  );
  return (
    <Layout name={`${provider} console`} top={top} sections={useSections()}>
      <Pages />
    </Layout>
  );
}
