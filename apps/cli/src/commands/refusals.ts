import type { Command } from 'commander';
import type { Schemas } from '@hookjet/client';
import {
  api,
  clientCommand,
  listCommand,
  print,
  printList,
  report,
  requireYes,
  type ListOptions,
  type Output,
} from './client-command';
import { time } from './options';

type Traits = Omit<Schemas['RefusalSelection'], 'ids'>;

interface TraitOptions extends Omit<Traits, 'event_id' | 'producer_key_id'>, Output {
  event?: string;
  producerKey?: string;
}

const withTraits = (command: Command): Command =>
  command
    .option('--workspace <workspace>')
    .option('--event <event id>')
    .option('--reference <reference>')
    .option('--code <code>', 'such as VALIDATION_ERROR')
    .option('--producer-key <key id>')
    .option('--source <source>')
    .option('--since <time>', 'an ISO 8601 time, or a duration ago such as 2h', time)
    .option('--until <time>', 'likewise', time);

function traitsOf(options: TraitOptions): Traits {
  const { workspace, event, reference, code, producerKey, source, since, until } = options;
  const ids = { event_id: event, producer_key_id: producerKey };
  return { workspace, reference, code, source, since, until, ...ids };
}

const selectionOf = (ids: string[], options: TraitOptions): Schemas['RefusalSelection'] => ({
  ...traitsOf(options),
  ids: ids.length > 0 ? ids : undefined,
});

export function addRefusalCommands(program: Command): void {
  const refusals = program.command('refusals').description('events that were refused');

  withTraits(listCommand(refusals, 'list', "list the last week's, newest first"))
    .option('--kept', 'only those that nobody was told of, which are kept whole')
    .action((options: ListOptions & TraitOptions & { kept?: boolean }) => {
      const query = { ...traitsOf(options), kept: options.kept ? ('true' as const) : undefined };
      return printList('GET /v1/refusals', { query }, options, {
        ID: 'id',
        TIME: 'refused_at',
        WORKSPACE: 'workspace',
        EVENT: 'event_id',
        FROM: ({ source, producer_key_id }) => source ?? producer_key_id ?? 'operator',
        KEPT: 'kept',
        CAUSE: 'detail',
      });
    });

  clientCommand(refusals, 'show <refusal>', 'show one, with its message if that is kept').action(
    async (id: string, options: Output) =>
      print(await api().send('GET /v1/refusals/{id}', { path: { id } }), options),
  );

  withTraits(
    clientCommand(refusals, 'retry [refusals...]', 'publish kept ones again: these, or all'),
  ).action(async (ids: string[], options: TraitOptions) => {
    const counts = await api().send('POST /v1/refusals/retry', { body: selectionOf(ids, options) });
    const { retried, left } = counts;
    const sentence = `Accepted ${retried}; ${left} are refused again`;
    report(counts, options, retried + left > 0 ? sentence : 'No kept refusal matches');
  });

  withTraits(clientCommand(refusals, 'discard [refusals...]', 'drop the messages of kept ones'))
    .option('--yes', 'confirm it')
    .action(async (ids: string[], options: TraitOptions & { yes?: boolean }) => {
      requireYes(options, 'the only copies of these events');
      const body = selectionOf(ids, options);
      const counts = await api().send('POST /v1/refusals/discard', { body });
      report(counts, options, `Discarded ${counts.discarded}`);
    });
}
