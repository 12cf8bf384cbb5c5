import type { Command } from 'commander';
import type { QueryOf } from '@hookjet/client';
import { Failure } from '../failure';
import { listCommand, type ListOptions, printList } from './client-command';
import { metadataFilter } from './metadata';
import { once } from './options';

type EndpointFilters = Pick<QueryOf<'GET /v1/endpoints'>, 'health' | 'host' | 'metadata'>;
type EventFilters = Pick<QueryOf<'GET /v1/events'>, 'id' | 'reference'>;

function addFindEndpoints(endpoints: Command): void {
  listCommand(endpoints, 'find', "list every workspace's endpoints, with their health")
    .option('--health <health>', 'failing, paused, backlogged or disabled', once())
    .option('--host <host>', 'such as hooks.example.com', once())
    .addOption(metadataFilter())
    .action(({ json, limit, ...query }: ListOptions & EndpointFilters) =>
      printList(
        'GET /v1/endpoints',
        { query },
        { json, limit },
        {
          WORKSPACE: 'workspace',
          ID: 'id',
          HEALTH: ({ health }) => (health.length > 0 ? health : 'healthy'),
          'FAILING SINCE': ({ failure }) => failure?.since,
          ERROR: ({ failure }) => failure?.error_code,
          WAITING: 'waiting',
          URL: 'url',
        },
      ),
    );
}

function addFindEvents(events: Command): void {
  listCommand(events, 'find', 'find events in every workspace, newest first')
    .option('--id <event id>', "the event's own id", once())
    .option('--reference <reference>', 'such as an order number', once())
    .action(({ json, limit, ...query }: ListOptions & EventFilters) => {
      if ((query.id ?? query.reference) === undefined)
        throw new Failure('Give --id or --reference');
      return printList(
        'GET /v1/events',
        { query },
        { json, limit },
        {
          WORKSPACE: 'workspace',
          ID: 'id',
          ACCEPTED: 'accepted_at',
          TYPE: 'type',
          REFERENCE: 'reference',
          OUTCOME: 'outcome',
        },
      );
    });
}

/** Adds `find`, which names no workspace, to the commands for endpoints and for events. */
export function addFindCommands(program: Command): void {
  for (const command of program.commands) {
    if (command.name() === 'endpoints') addFindEndpoints(command);
    if (command.name() === 'events') addFindEvents(command);
  }
}
