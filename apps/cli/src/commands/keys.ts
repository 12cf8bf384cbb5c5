import { type Command, Option } from 'commander';
import type { Schemas } from '@hookjet/client';
import { note, say } from '../terminal/output';
import {
  api,
  clientCommand,
  idempotencyKey,
  listCommand,
  print,
  printList,
  remove,
  type ListOptions,
  type Output,
} from './client-command';
import { names } from './options';

interface KeyOptions extends Output {
  admin?: boolean;
  readOnly?: boolean;
  active?: boolean;
  scopes?: string[];
}

type Role = Schemas['OperatorKeyView']['role'];

const ROLES: Role[] = ['admin', 'provisioner', 'support', 'viewer'];

export function addKeyCommands(program: Command): void {
  addApiKeys(program.command('keys').description("API keys of a workspace's users"));
  addProducerKeys(program.command('producer-keys').description('keys that only publish events'));
  addOperatorKeys(
    program.command('operator-keys').description('named keys for your own people and programs'),
  );
  addConsoleCommand(program);
}

function printNewKey(key: object, options: Output): void {
  print(key, options);
  if (!options.json) note('The token is shown only this once');
}

function addApiKeys(keys: Command): void {
  listCommand(keys, 'list <workspace>', 'list keys').action((ws: string, options: ListOptions) =>
    printList('GET /v1/workspaces/{ws}/keys', { path: { ws } }, options, {
      ID: 'id',
      USER: 'user_id',
      ADMIN: 'admin',
      'READ ONLY': 'read_only',
      ACTIVE: 'active',
      SCOPES: ({ scopes }) => scopes ?? 'all',
      CREATED: 'created_at',
    }),
  );

  clientCommand(keys, 'create <workspace> <user>', 'create a key and print its token')
    .option('--admin', "give it its user's admin rights")
    .option('--read-only', 'it may read, but no secret')
    .option(
      '--scopes <scopes>',
      'comma-separated, where the profile demands one; all if left out',
      names,
    )
    .addOption(idempotencyKey())
    .action(async (ws: string, user: string, options: KeyOptions) => {
      const { admin, readOnly, scopes } = options;
      const body = { user_id: user, admin, read_only: readOnly, scopes };
      const key = await api().send(
        'POST /v1/workspaces/{ws}/keys',
        { path: { ws }, body },
        options,
      );
      printNewKey(key, options);
    });

  clientCommand(keys, 'update <workspace> <key>', 'change the given fields')
    .option('--admin')
    .option('--no-admin')
    .option('--read-only')
    .option('--no-read-only')
    .option('--active')
    .option('--no-active')
    .action(async (ws: string, id: string, { json, readOnly, ...flags }: KeyOptions) => {
      const body = { read_only: readOnly, ...flags };
      const request = { path: { ws, id }, body };
      print(await api().send('PATCH /v1/workspaces/{ws}/keys/{id}', request), { json });
    });

  clientCommand(keys, 'delete <workspace> <key>', 'delete a key').action(
    (ws: string, id: string, options: Output) =>
      remove('DELETE /v1/workspaces/{ws}/keys/{id}', { path: { ws, id } }, id, options),
  );
}

function addProducerKeys(keys: Command): void {
  listCommand(keys, 'list', 'list producer keys').action((options: ListOptions) =>
    printList('GET /v1/producer-keys', {}, options, {
      ID: 'id',
      NAME: 'name',
      WORKSPACES: ({ workspaces }) => workspaces ?? 'all',
      CREATED: 'created_at',
      'LAST USED': 'last_used_at',
    }),
  );

  clientCommand(keys, 'create <name>', 'create a producer key and print its token')
    .option('--workspaces <ids>', 'comma-separated; all if left out', names)
    .addOption(idempotencyKey())
    .action(async (name: string, options: Output & { workspaces?: string[] }) => {
      const body = { name, workspaces: options.workspaces };
      printNewKey(await api().send('POST /v1/producer-keys', { body }, options), options);
    });

  clientCommand(keys, 'delete <key>', 'delete a producer key').action(
    (id: string, options: Output) =>
      remove('DELETE /v1/producer-keys/{id}', { path: { id } }, id, options),
  );
}

function addOperatorKeys(keys: Command): void {
  listCommand(keys, 'list', 'list operator keys').action((options: ListOptions) =>
    printList('GET /v1/operator-keys', {}, options, {
      ID: 'id',
      NAME: 'name',
      ROLE: 'role',
      CREATED: 'created_at',
      'LAST USED': 'last_used_at',
    }),
  );

  clientCommand(keys, 'create <name>', 'create an operator key and print its token')
    .addOption(new Option('--role <role>', 'what it may do').choices(ROLES).makeOptionMandatory())
    .addOption(idempotencyKey())
    .action(async (name: string, options: Output & { role: Role }) => {
      const body = { name, role: options.role };
      printNewKey(await api().send('POST /v1/operator-keys', { body }, options), options);
    });

  clientCommand(keys, 'delete <key>', 'delete an operator key').action(
    (id: string, options: Output) =>
      remove('DELETE /v1/operator-keys/{id}', { path: { id } }, id, options),
  );
}

function addConsoleCommand(program: Command): void {
  clientCommand(program, 'console', 'print a link that signs in to the console once').action(
    async (options: Output) =>
      print(await api().send('POST /v1/console/sign-in-links', {}), options, ({ url }) => say(url)),
  );
}
