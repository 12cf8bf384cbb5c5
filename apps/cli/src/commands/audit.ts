import type { Command } from 'commander';
import type { Schemas } from '@hookjet/client';
import { cell, type Columns } from '../terminal/output';
import { listCommand, printList, type ListOptions } from './client-command';

const nameOf = (party: Schemas['AuditParty'] | null): string | undefined =>
  party?.name ?? party?.id;

const changeOf = ({ field, from, to }: Schemas['AuditChange']): string =>
  `${field}: ${cell(from)} → ${cell(to)}`;

interface AuditOptions extends ListOptions {
  action?: string;
  target?: string;
  key?: string;
}

const COLUMNS: Columns<Schemas['AuditEntryView']> = {
  WHEN: 'created_at',
  BY: ({ by, key, actor }) => nameOf(by ?? key) ?? actor.type,
  FOR: ({ on_behalf_of }) => nameOf(on_behalf_of),
  ACTION: 'action',
  TARGET: ({ target }) => nameOf(target),
  CHANGES: ({ changes }) => changes.map(changeOf).join('; '),
};

export function addAuditCommand(program: Command): void {
  listCommand(program, 'audit [workspace]', 'list who changed what, newest first')
    .option('--action <action>', 'such as endpoint.updated')
    .option('--target <id>', 'of an endpoint, key, user or job, or the name of a profile or source')
    .option('--key <id>', 'of the key that it was done with')
    .action((ws: string | undefined, options: AuditOptions) => {
      const query = { action: options.action, target_id: options.target };
      // A workspace's own key may call only this one.
      if (ws !== undefined && options.key === undefined)
        return printList(
          'GET /v1/workspaces/{ws}/audit-log',
          { path: { ws }, query },
          options,
          COLUMNS,
        );
      const request = { query: { ...query, workspace: ws, key_id: options.key } };
      return printList('GET /v1/audit-log', request, options, {
        WORKSPACE: 'workspace',
        ...COLUMNS,
      });
    });
}
