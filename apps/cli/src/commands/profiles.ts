import type { Command } from 'commander';
import { readJsonFile } from '../client/files';
import { say } from '../terminal/output';
import {
  api,
  clientCommand,
  ifMatch,
  listCommand,
  printList,
  printVersioned,
  report,
  versionedCommand,
  type ListOptions,
  type Output,
} from './client-command';

export function addProfileCommands(program: Command): void {
  const profiles = program.command('profiles').description('webhook contracts');

  listCommand(profiles, 'list', 'list profiles').action((options: ListOptions) =>
    printList('GET /v1/profiles', {}, options, {
      NAME: 'name',
      'BUILT IN': 'built_in',
      EXTENDS: 'extends',
      DESCRIPTION: 'description',
    }),
  );

  versionedCommand(profiles, 'show <profile>', 'print a profile, which is always JSON').action(
    (name: string, options: Output) =>
      printVersioned('GET /v1/profiles/{name}', { path: { name } }, { ...options, json: true }),
  );

  profiles
    .command('types <profile>')
    .description("print TypeScript types of a profile's catalog, for the Node SDK")
    .action(async (name: string) => {
      const document = await api().send('GET /v1/profiles/{name}', { path: { name } });
      const { catalogTypes } = await import('../types/catalog-types.js');
      for (const line of catalogTypes(name, document).split('\n')) say(line);
    });

  clientCommand(
    profiles,
    'put <profile> <file>',
    'create or replace a whole profile from a JSON file, or - for standard input',
  )
    .option('--force', 'store it even if that changes what endpoints receive, or shortens the log')
    .addOption(ifMatch())
    .action(async (name: string, file: string, options: Output & { force?: boolean }) => {
      const { bytes } = await readJsonFile(file);
      const stored = await api().send(
        'PUT /v1/profiles/{name}',
        { path: { name }, query: { force: options.force ? 'true' : undefined }, body: bytes },
        options,
      );
      report(stored, options, `Stored the profile ${name}`);
    });
}
