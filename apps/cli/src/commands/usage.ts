import { type Command, Option } from 'commander';
import type { QueryOf } from '@hookjet/client';
import { download } from '../client/download';
import { api, clientCommand, type Output, printList } from './client-command';
import { once, time } from './options';

type Query = Omit<QueryOf<'GET /v1/usage'>, 'limit' | 'cursor'>;

interface UsageOptions extends Omit<Query, 'time_zone'>, Output {
  timeZone?: string;
  csv?: boolean;
}

export function addUsageCommand(program: Command): void {
  clientCommand(program, 'usage', 'count what each workspace has used; by default, this month')
    .option('--workspace <workspace>', 'only this one', once())
    .option('--month <month>', 'such as 2026-09, in place of --since and --until')
    .option('--since <time>', 'an ISO 8601 time, or a duration ago such as 2h', time)
    .option('--until <time>', 'likewise', time)
    .option('--bucket <bucket>', 'hour, day, month, or a duration such as 15m')
    .option('--time-zone <name>', 'whose clock the buckets follow, such as Europe/Paris')
    .addOption(new Option('--csv', 'print CSV, for a spreadsheet').conflicts('json'))
    .action(({ json, csv, timeZone, ...filters }: UsageOptions) => {
      const query = { ...filters, time_zone: timeZone };
      if (csv) return download(api(), { path: '/v1/usage', query, type: 'text/csv' });
      // A bill needs every row.
      return printList(
        'GET /v1/usage',
        { query },
        { json, limit: Infinity },
        {
          WORKSPACE: 'workspace',
          START: 'start',
          EVENTS: 'events',
          DELIVERIES: 'deliveries',
          ATTEMPTS: 'attempts',
          SUCCEEDED: 'succeeded',
          DEAD: 'dead',
        },
      );
    });
}
