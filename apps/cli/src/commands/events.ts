import type { Command } from 'commander';
import type { QueryOf, Schemas } from '@hookjet/client';
import { findMember } from '@hookjet/payload';
import { stateOf } from '../client/delivery';
import { printFields, printJsonText, printTable, say } from '../terminal/output';
import {
  api,
  clientCommand,
  listCommand,
  printList,
  type ListOptions,
  type Output,
} from './client-command';
import { time } from './options';

type Filters = QueryOf<'GET /v1/workspaces/{ws}/events'>;

export function addEventCommands(program: Command): void {
  const events = program.command('events').description('what was published, and who was sent it');

  listCommand(events, 'list <workspace>', 'list events, newest first')
    .option('--type <event type>')
    .option('--reference <reference>')
    .option('--recipient <user>')
    .option('--since <time>', 'an ISO 8601 time, or a duration ago such as 2h', time)
    .option('--until <time>', 'likewise', time)
    .action((ws: string, { json, limit, ...filters }: ListOptions & Filters) =>
      printList(
        'GET /v1/workspaces/{ws}/events',
        { path: { ws }, query: filters },
        { json, limit },
        {
          ID: 'id',
          ACCEPTED: 'accepted_at',
          TYPE: 'type',
          REFERENCE: 'reference',
          OUTCOME: 'outcome',
        },
      ),
    );

  clientCommand(
    events,
    'show <workspace> <event>',
    'show its data, and say why each endpoint did or did not get it',
  ).action(async (ws: string, id: string, { json }: Output) => {
    const route = 'GET /v1/workspaces/{ws}/events/{id}';
    const { record, text } = await api().getVersion(route, { path: { ws, id } });
    if (json) printJsonText(text);
    else printEvent(record, Buffer.from(text));
  });
}

/** The data is taken from the answer's text, so that its numbers stay as they were written. */
function printEvent(
  { endpoints, data, ...fields }: Schemas['EventDetailView'],
  answer: Buffer,
): void {
  printFields(fields);
  say();
  const written = data && findMember(answer, 'data');
  if (written) {
    printJsonText(answer.toString('utf8', written.start, written.end));
    say();
  }
  printTable(endpoints, {
    ENDPOINT: 'endpoint_id',
    DELIVERY: ({ delivery }) => delivery?.id,
    OUTCOME: ({ delivery, reason }) => (delivery ? stateOf(delivery) : reason),
  });
}
