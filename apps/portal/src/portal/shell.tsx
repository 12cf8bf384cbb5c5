import { Group, Text } from '@mantine/core';
import { useStore } from '@mantine/store';
import type { ReactNode } from 'react';
import { useSession } from '../api/hooks';
import { type Reader, ReaderContext, WorkspaceContext } from '../api/surroundings';
import type { Session } from '../api/types';
import { Brand } from '../shell/brand';
import { Layout, ThemeToggle } from '../shell/layout';
import { Status } from '../ui/values';
import { link } from './link';
import { Pages, SECTIONS } from './pages';

const readerOf = ({ user, read_only }: Session): Reader => ({
  userId: user.id,
  may: (_route, { scope, user_id }) =>
    !read_only && (scope === 'workspace' ? user.admin : user_id === user.id),
});

function Top(): ReactNode {
  const { branding, workspace, user, read_only } = useSession();
  const { theme } = useStore(link);
  return (
    <Group justify="space-between" wrap="nowrap" h={56}>
      <Brand branding={branding} />
      <Group gap="sm" wrap="nowrap" maw="50%">
        <Text c="dimmed" truncate>
          <Text span inherit visibleFrom="xs">
            <bdi>{user.name}</bdi> ·{' '}
          </Text>
          <bdi>{workspace.name}</bdi>
        </Text>
        {read_only && <Status tone="idle" label="Read-only" />}
        {!theme && <ThemeToggle />}
      </Group>
    </Group>
  );
}

export function Shell(): ReactNode {
  const session = useSession();
  const { branding, workspace, user } = session;
  const sections = SECTIONS.filter(({ adminsOnly }) => user.admin || !adminsOnly);
  return (
    <ReaderContext value={readerOf(session)}>
      <WorkspaceContext value={{ id: workspace.id, base: '' }}>
        <Layout name={`${branding.name} webhooks`} top={<Top />} sections={sections}>
          <Pages />
        </Layout>
      </WorkspaceContext>
    </ReaderContext>
  );
}
