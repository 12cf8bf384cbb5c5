import type { Command } from 'commander';
import type { Schemas } from '@hookjet/client';
import { indented } from '@hookjet/text';
import {
  answerOf,
  followDeliveries,
  stateOf,
  type Delivery,
  type DeliveryQuery,
} from '../client/delivery';
import { printFields, printJsonLine, printTable, say } from '../terminal/output';
import {
  api,
  clientCommand,
  idempotencyKey,
  listCommand,
  print,
  printList,
  report,
  type ListOptions,
  type Output,
} from './client-command';
import { time } from './options';

interface Filters {
  endpoint?: string;
  event?: string;
  type?: string;
  search?: string;
  state?: string;
  since?: string;
  until?: string;
}

interface StatsOptions extends Output, Pick<Filters, 'endpoint' | 'since' | 'until'> {
  bucket?: string;
  timeZone?: string;
}

const EXCERPT_LENGTH = 80;

const withFilters = (command: Command): Command =>
  command
    .option('--endpoint <id>')
    .option('--event <id>')
    .option('--type <event type>', 'a name, or a pattern such as invoice.*')
    .option('--search <text>', 'any id, a reference, an event type or a pattern')
    .option('--state <states>', 'pending, delivering, succeeded, failed, dead or cancelled')
    .option('--since <time>', 'an ISO 8601 time, or a duration ago such as 2h', time)
    .option('--until <time>', 'likewise', time);

const queryOf = ({
  endpoint,
  event,
  type,
  search,
  state,
  since,
  until,
}: Filters): DeliveryQuery => ({
  endpoint_id: endpoint,
  event_id: event,
  event_type: type,
  search,
  state,
  since,
  until,
});

export function addDeliveryCommands(program: Command): void {
  const deliveries = program.command('deliveries').description('the delivery log');

  withFilters(listCommand(deliveries, 'list <workspace>', 'list deliveries, newest first')).action(
    (ws: string, options: ListOptions & Filters) =>
      printList(
        'GET /v1/workspaces/{ws}/deliveries',
        { path: { ws }, query: queryOf(options) },
        options,
        {
          ID: 'id',
          CREATED: 'created_at',
          TYPE: 'event_type',
          ENDPOINT: 'endpoint_id',
          STATE: stateOf,
          ATTEMPTS: 'attempt_count',
          ANSWER: answerOf,
          NEXT: 'next_attempt_at',
        },
      ),
  );

  clientCommand(
    deliveries,
    'show <workspace> <delivery>',
    'show its body and every attempt',
  ).action(async (ws: string, id: string, options: Output) =>
    print(
      await api().send('GET /v1/workspaces/{ws}/deliveries/{id}', { path: { ws, id } }),
      options,
      printDelivery,
    ),
  );

  withFilters(
    clientCommand(deliveries, 'follow <workspace>', 'print deliveries as they change'),
  ).action(async (ws: string, options: Output & Filters) => {
    for await (const delivery of followDeliveries(api(), ws, queryOf(options))) {
      if (options.json) printJsonLine(delivery);
      else say(lineOf(delivery));
    }
  });

  clientCommand(deliveries, 'stats <workspace>', 'count deliveries over time')
    .option('--endpoint <id>')
    .option('--since <time>', 'an ISO 8601 time, or a duration ago such as 2h', time)
    .option('--until <time>', 'likewise', time)
    .option('--bucket <duration>', 'such as 5m or 1d; by default, 1h')
    .option('--time-zone <name>', 'whose clock the buckets follow, such as Europe/Paris')
    .action(async (ws: string, options: StatsOptions) => {
      const { endpoint, since, until, bucket, timeZone } = options;
      const query = { endpoint_id: endpoint, since, until, bucket, time_zone: timeZone };
      const stats = await api().send('GET /v1/workspaces/{ws}/deliveries/stats', {
        path: { ws },
        query,
      });
      print(stats, options, ({ data }) =>
        printTable(data, {
          START: 'start',
          SUCCEEDED: 'succeeded',
          FAILED: 'failed',
          PENDING: 'pending',
          CANCELLED: 'cancelled',
        }),
      );
    });

  const resending = (verb: string, description: string): Command =>
    clientCommand(deliveries, `${verb} <workspace> <delivery>`, description).addOption(
      idempotencyKey(),
    );

  resending('redeliver', 'send the same bytes again, as a new delivery').action(
    async (ws: string, id: string, options: Output) => {
      const route = 'POST /v1/workspaces/{ws}/deliveries/{id}/redeliver';
      const delivery = await api().send(route, { path: { ws, id } }, options);
      report(delivery, options, `${delivery.id} is on its way`);
    },
  );

  resending('retry', 'make one more attempt now, then a fresh run of retries')
    .option('--if-missing', 'refuse if the endpoint has had the event, or is being sent it')
    .action(async (ws: string, id: string, options: Output & { ifMissing?: boolean }) => {
      const delivery = await api().send(
        'POST /v1/workspaces/{ws}/deliveries/{id}/retry',
        { path: { ws, id }, body: { if_missing: options.ifMissing } },
        options,
      );
      report(delivery, options, `${delivery.id} is on its way`);
    });
}

function lineOf(delivery: Delivery): string {
  const { created_at, id, event_type, endpoint_id, attempt_count } = delivery;
  const attempt = attempt_count > 0 ? `  attempt ${attempt_count}: ${answerOf(delivery)}` : '';
  return `${created_at}  ${id}  ${event_type} to ${endpoint_id}  ${stateOf(delivery)}${attempt}`;
}

function printDelivery({ body, attempts, ...fields }: Schemas['DeliveryDetail']): void {
  printFields(fields);
  console.log(`\nBody\n${indented(body ?? '-')}\n`);
  if (attempts.length === 0) return;
  printTable(attempts, {
    ATTEMPT: 'number',
    STARTED: 'started_at',
    MS: 'duration_ms',
    ANSWER: answerOf,
    REPLY: (attempt) =>
      (attempt.response_excerpt || attempt.error_detail)?.slice(0, EXCERPT_LENGTH),
  });
}
