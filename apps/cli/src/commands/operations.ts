import type { Schemas } from '@hookjet/client';
import bytes from 'bytes';
import type { Command } from 'commander';
import ms from 'ms';
import { Failure } from '../failure';
import { printFields, printTable, say } from '../terminal/output';
import {
  api,
  clientCommand,
  listCommand,
  print,
  printList,
  report,
  type ListOptions,
  type Output,
} from './client-command';
import { SUSPENSION_VERBS } from './options';
import { LAG_COLUMNS } from './sources';

type Status = Schemas['StatusView'];

export function addStatusCommand(program: Command): void {
  clientCommand(program, 'status', 'show connections, backlog, lag and partitions').action(
    async (options: Output) => {
      const status = await api().send('GET /v1/status', {});
      print(status, options, printStatus);
      const faults = faultsOf(status);
      if (faults.length > 0) throw new Failure(faults.join('; '));
    },
  );
}

export function addSuspensionCommands(program: Command): void {
  for (const { verb, suspended, effect } of SUSPENSION_VERBS) {
    clientCommand(program, verb, `${effect} all workspaces`).action(async (options: Output) => {
      const sentence = suspended
        ? 'Sending is suspended. Events are accepted, and wait for `hookjet resume`'
        : 'Sending is resumed';
      report(await api().send(`POST /v1/${verb}`, {}), options, sentence);
    });
  }
}

function faultsOf({ connections, broker, sources }: Status): string[] {
  const unheld = (['fanout', 'delivery'] as const).flatMap((role) => {
    const count = broker?.partitions.filter((partition) => partition[role] === null).length;
    return count ? [`no ${role} app holds ${count} of the partitions`] : [];
  });
  return [
    ...(connections.broker ? [] : ['NATS cannot be reached']),
    ...(connections.database ? [] : ['Postgres cannot be reached']),
    ...unheld,
    ...(connections.broker ? sources : []).flatMap(({ name, fault }) =>
      fault ? `the source ${name} cannot be read` : [],
    ),
  ];
}

function printStatus({
  suspended,
  connections,
  broker,
  log,
  sources,
  refusals_kept,
}: Status): void {
  printFields({
    Sending: suspended ? 'suspended' : 'on',
    NATS: connections.broker ? `connected, version ${broker?.version ?? 'unknown'}` : 'away',
    Postgres: connections.database ? 'connected' : 'away',
    ...(broker && summaryOf(broker)),
    ...(log && {
      'Log lag': `${log.lag_messages} records, ${log.lag_seconds.toFixed(1)} s`,
      'Set aside': `${log.set_aside} messages`,
      'Refusals kept': `${refusals_kept} events`,
    }),
  });
  if (sources.length > 0) {
    say();
    printTable(sources, { SOURCE: 'name', ...LAG_COLUMNS });
  }
  if (!broker) return;
  say();
  printTable(broker.partitions, {
    PARTITION: 'partition',
    'FAN-OUT': 'fanout',
    DELIVERY: 'delivery',
    EVENTS: 'unread_events',
    PACKS: 'open_packs',
    QUEUED: 'queued',
  });
}

function summaryOf({
  storage_bytes,
  storage_limit_bytes,
  history_seconds,
  history_missing_seconds,
  partitions,
}: Schemas['BrokerView']): object {
  const sum = (field: 'unread_events' | 'queued' | 'queued_endpoints'): number =>
    partitions.reduce((total, partition) => total + partition[field], 0);
  const limit = storage_limit_bytes ? ` of ${bytes(storage_limit_bytes)}` : '';
  const lengthOf = (seconds: number): string => ms(seconds * 1000, { long: true });
  const missing = history_missing_seconds
    ? `; ${lengthOf(history_missing_seconds)} more gave way for lack of storage`
    : '';
  return {
    Storage: `${bytes(storage_bytes)}${limit}`,
    History: `${lengthOf(history_seconds)}${missing}`,
    'Fan-out lag': `${sum('unread_events')} messages`,
    Backlog: `${sum('queued')} deliveries for ${sum('queued_endpoints')} endpoints`,
  };
}

export function addSetAsideCommands(program: Command): void {
  const setAside = program.command('set-aside').description('messages that could not be processed');

  listCommand(setAside, 'list', 'list them, newest first').action((options: ListOptions) =>
    printList('GET /v1/set-aside', {}, options, {
      TIME: 'set_aside_at',
      STREAM: 'stream',
      SEQUENCE: 'sequence',
      REASON: 'reason',
    }),
  );

  clientCommand(setAside, 'retry', 'read them all again').action(async (options: Output) => {
    const counts = await api().send('POST /v1/set-aside/retry', {});
    report(counts, options, `Retried ${counts.retried}; ${counts.left} still cannot be read`);
  });
}

export function addRotateSecretsKeyCommand(program: Command): void {
  clientCommand(
    program,
    'rotate-secrets-key',
    "encrypt every stored secret again, with the apps' HOOKJET_SECRETS_KEY",
  ).action(async (options: Output) => {
    const client = api();
    let round: Schemas['Resealing'];
    let resealed = 0;
    do {
      round = await client.send('POST /v1/secrets/reseal', {});
      resealed += round.resealed;
    } while (round.remaining > 0 && round.resealed > 0);

    const sentence = `Encrypted the secrets of ${resealed} endpoints with the key ${round.key_id}`;
    report({ ...round, resealed }, options, sentence);
    const left = Math.max(round.unreadable, round.remaining);
    if (left > 0) {
      throw new Failure(
        `${left} are left: give the apps the old key in HOOKJET_PREVIOUS_SECRETS_KEYS, and run this again`,
      );
    }
  });
}
