import { Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { useRead } from '../../api/hooks';
import type { Job } from '../../api/types';
import { EntryStory } from '../../audit/entry-story';
import { storyOf } from '../../audit/entry-wording';
import { Panel } from '../../ui/panel';
import { Facts } from '../../ui/values';
import { WorkspaceLink } from '../parts/workspace';

const MOST_NAMED = 20;

/** A job forgets its selection, which can name people. The audit log has who asked, and where. */
export function JobRequest({ job }: { job: Job }): ReactNode {
  const query = { target_id: job.id, action: `${job.kind}.requested`, limit: MOST_NAMED };
  const page = useRead('GET /v1/audit-log', { query }).data;
  const [entry] = page?.data ?? [];
  if (!page || !entry) return null;
  const named = page.data.flatMap(({ workspace }) => workspace ?? []);
  const workspaces = (
    <Group gap="0 var(--mantine-spacing-sm)">
      {named.map((id) => (
        <WorkspaceLink key={id} id={id} />
      ))}
      {page.next_cursor && 'and more'}
    </Group>
  );
  return (
    <Panel>
      <Facts
        of={{
          Request: <EntryStory story={storyOf(entry, 'The root key')} hrefOf={() => undefined} />,
          Workspaces: !job.workspace && (named.length > 0 ? workspaces : 'All'),
        }}
      />
    </Panel>
  );
}
