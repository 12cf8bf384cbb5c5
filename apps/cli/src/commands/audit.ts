import type { Command } from 'commander';
import type { Schemas } from '@hookjet/client';
import { cell } from '../terminal/output';
import { listCommand, printList, type ListOptions } from './client-command';

const nameOf = (party: Schemas['AuditParty'] | null): string | undefined =>
  party?.name ?? party?.id;

const changeOf = ({ field, from, to }: Schemas['AuditChange']): string =>
  `${field}: ${cell(from)} → ${cell(to)}`;

export function addAuditCommand(program: Command): void {
  listCommand(program, 'audit <workspace>', 'list who changed what, newest first')
    .option('--action <action>', 'such as endpoint.updated')
    .option('--target <id>', 'of an endpoint, key, user or job')
    .action((ws: string, options: ListOptions & { action?: string; target?: string }) => {
      const query = { action: options.action, target_id: options.target };
      return printList('GET /v1/workspaces/{ws}/audit-log', { path: { ws }, query }, options, {
        WHEN: 'created_at',
        BY: ({ by, actor }) => nameOf(by) ?? actor.type,
        FOR: ({ on_behalf_of }) => nameOf(on_behalf_of),
        ACTION: 'action',
        TARGET: ({ target }) => nameOf(target),
        CHANGES: ({ changes }) => changes.map(changeOf).join('; '),
      });
    });
}
