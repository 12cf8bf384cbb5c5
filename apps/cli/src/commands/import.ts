import type { Command } from 'commander';
import { importFile, KINDS } from '../client/import-file';
import { printTable, say } from '../terminal/output';
import { api, clientCommand, print, type Output } from './client-command';

interface ImportOptions extends Output {
  dryRun?: boolean;
  restoreDeleted?: boolean;
}

export function addImportCommand(program: Command): void {
  clientCommand(
    program,
    'import <file>',
    "take over another sender's workspaces, users, keys and endpoints; safe to repeat",
  )
    .option('--dry-run', 'check the file and count, but change nothing')
    .option('--restore-deleted', 'create again what was deleted since an earlier import')
    .action(async (file: string, { json, dryRun = false, restoreDeleted }: ImportOptions) => {
      const counts = await importFile(api(), file, {
        dry_run: dryRun,
        ...(restoreDeleted && { restore_deleted: true }),
      });
      print(counts, { json }, () => {
        printTable(
          KINDS.map((kind) => ({ kind, deleted: 0, ...counts[kind] })),
          {
            KIND: 'kind',
            [counts.dry_run ? 'TO CREATE' : 'CREATED']: 'created',
            EXISTING: 'existing',
            DELETED: 'deleted',
          },
        );
        if (KINDS.some((kind) => counts[kind].deleted)) {
          say(
            'What was deleted since an earlier import stays so, unless you add --restore-deleted',
          );
        }
        if (counts.dry_run) say('This was a dry run: nothing was changed');
      });
    });
}
