import type { Command } from 'commander';
import { importFile, KINDS } from '../client/import-file';
import { printTable, say } from '../terminal/output';
import { api, clientCommand, print, type Output } from './client-command';

export function addImportCommand(program: Command): void {
  clientCommand(
    program,
    'import <file>',
    "take over another sender's workspaces, users, keys and endpoints; safe to repeat",
  )
    .option('--dry-run', 'check the file and count, but change nothing')
    .action(async (file: string, { json, dryRun = false }: Output & { dryRun?: boolean }) => {
      const counts = await importFile(api(), file, dryRun);
      print({ dry_run: dryRun, ...counts }, { json }, () => {
        printTable(
          KINDS.map((kind) => ({ kind, ...counts[kind] })),
          { KIND: 'kind', [dryRun ? 'TO CREATE' : 'CREATED']: 'created', EXISTING: 'existing' },
        );
        if (dryRun) say('This was a dry run: nothing was changed');
      });
    });
}
