import type { Command } from 'commander';
import type { Schemas } from '@hookjet/client';
import { readJsonFile } from '../client/files';
import type { Columns } from '../terminal/output';
import {
  api,
  clientCommand,
  listCommand,
  print,
  printList,
  remove,
  type ListOptions,
  type Output,
} from './client-command';

export const LAG_COLUMNS: Columns<Schemas['SourceLagView']> = {
  LAG: 'lag',
  'LAG SECONDS': ({ lag_seconds }) => lag_seconds?.toFixed(1),
  FAULT: 'fault',
};

export function addSourceCommands(program: Command): void {
  const sources = program.command('sources').description('readers of your own JetStream streams');

  listCommand(sources, 'list', 'list sources, with their lag').action((options: ListOptions) =>
    printList('GET /v1/sources', {}, options, {
      NAME: 'name',
      STREAM: 'stream',
      SUBJECT: 'subject',
      ...LAG_COLUMNS,
    }),
  );

  clientCommand(sources, 'show <source>', 'show a source').action(
    async (name: string, options: Output) =>
      print(await api().send('GET /v1/sources/{name}', { path: { name } }), options),
  );

  clientCommand(
    sources,
    'put <source> <file>',
    'create or replace a source from a JSON file, or - for standard input',
  ).action(async (name: string, file: string, options: Output) => {
    const { bytes: body } = await readJsonFile(file);
    print(await api().send('PUT /v1/sources/{name}', { path: { name }, body }), options);
  });

  clientCommand(sources, 'delete <source>', 'delete a source, and a stream that was made for it')
    .option('--force', 'even if that stream has messages, which are then lost')
    .action((name: string, options: Output & { force?: boolean }) => {
      const query = { force: options.force ? ('true' as const) : undefined };
      return remove('DELETE /v1/sources/{name}', { path: { name }, query }, name, options);
    });
}
