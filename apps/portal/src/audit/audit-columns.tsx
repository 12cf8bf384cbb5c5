import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Column } from '../ui/data-table';
import { ExactTime } from '../ui/values';
import type { AuditEntry, Party } from './entry';
import { EntryStory } from './entry-story';
import { storyOf } from './entry-wording';

const when = (entry: AuditEntry): ReactNode => <ExactTime at={entry.created_at} />;

/** `operator` names whoever used no key of their own. `footnote` is for a phone, beside the time. */
export function auditColumns(
  operator: string,
  hrefOf: (party: Party, entry: AuditEntry) => string | undefined,
  footnote?: (entry: AuditEntry) => ReactNode,
): [change: Column<AuditEntry>, when: Column<AuditEntry>] {
  const change = (entry: AuditEntry): ReactNode => (
    <>
      <EntryStory story={storyOf(entry, operator)} hrefOf={(party) => hrefOf(party, entry)} />
      <Text c="dimmed" size="xs" mt={4} hiddenFrom="sm">
        {when(entry)}
        {footnote?.(entry)}
      </Text>
    </>
  );
  return [
    { title: 'Change', cell: change },
    { title: 'When', width: 220, wideOnly: true, cell: when },
  ];
}
