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
  remove,
  report,
  requireYes,
  versionedCommand,
  type ListOptions,
  type Output,
} from './client-command';

type Forceable = Output & { force?: boolean };

const queryOf = ({ force }: Forceable): { force?: 'true' } => ({
  force: force ? 'true' : undefined,
});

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
    .action(async (name: string, file: string, options: Forceable) => {
      const { bytes } = await readJsonFile(file);
      const stored = await api().send(
        'PUT /v1/profiles/{name}',
        { path: { name }, query: queryOf(options), body: bytes },
        options,
      );
      report(stored, options, `Stored the profile ${name}`);
    });

  clientCommand(profiles, 'delete <profile>', 'delete a profile that nothing uses')
    .option('--yes', 'confirm it')
    .addOption(ifMatch())
    .action((name: string, options: Output & { yes?: boolean }) => {
      requireYes(options, `the profile ${name}`);
      return remove('DELETE /v1/profiles/{name}', { path: { name } }, name, options);
    });

  addEventTypes(program.command('event-types').description("the entries of a profile's catalog"));
}

function addEventTypes(types: Command): void {
  listCommand(types, 'list <profile>', 'list its catalog').action(
    (name: string, options: ListOptions) =>
      printList('GET /v1/profiles/{name}/event-types', { path: { name } }, options, {
        NAME: 'name',
        GROUP: 'group',
        EXPLICIT: 'explicit',
        DEPRECATED: 'deprecated',
        DESCRIPTION: 'description',
      }),
  );

  versionedCommand(types, 'show <profile> <type>', 'print an entry, which is always JSON').action(
    (name: string, type: string, options: Output) =>
      printVersioned(
        'GET /v1/profiles/{name}/event-types/{type}',
        { path: { name, type } },
        { ...options, json: true },
      ),
  );

  clientCommand(
    types,
    'put <profile> <type> <file>',
    'create or replace a whole entry from a JSON file, or - for standard input',
  )
    .option('--force', 'store it even if that changes which events are accepted, or who gets them')
    .addOption(ifMatch())
    .action(async (name: string, type: string, file: string, options: Forceable) => {
      const { bytes } = await readJsonFile(file);
      const stored = await api().send(
        'PUT /v1/profiles/{name}/event-types/{type}',
        { path: { name, type }, query: queryOf(options), body: bytes },
        options,
      );
      report(stored, options, `Stored ${type} in the profile ${name}`);
    });

  clientCommand(types, 'delete <profile> <type>', 'delete an entry, so that its events are refused')
    .option('--yes', 'confirm it')
    .option('--force', 'delete it even if endpoints subscribe to it')
    .addOption(ifMatch())
    .action((name: string, type: string, options: Forceable & { yes?: boolean }) => {
      requireYes(options, `the event type ${type}`);
      const request = { path: { name, type }, query: queryOf(options) };
      return remove('DELETE /v1/profiles/{name}/event-types/{type}', request, type, options);
    });
}
