import { board, graph, ranking } from './panels.mjs';
import { max, min, rate, series, sum } from './promql.mjs';

const replica = 'app, instance';
const replicaLegend = '{{app}} {{instance}}';

/** Each replica reports its own ten, so these are ranked again. */
const busiest = (aggregate, gauge) => ({
  '{{workspace}}': `topk(10, ${aggregate(series(gauge), 'workspace')})`,
});

export const diagnosis = board({
  uid: 'hookjet-diagnosis',
  title: 'Hookjet: find the fault',
  description: 'Which endpoint, workspace, stage or replica is at fault?',
  rows: {
    'Is it an endpoint?': [
      ranking(
        'Longest queues',
        'Follow one up with `hookjet deliveries list`.',
        'Deliveries',
        series('hookjet_worst_endpoint_backlog'),
      ),
      ranking(
        'Most failures',
        'Failed attempts since the last success.',
        'Failures',
        series('hookjet_worst_endpoint_failures'),
      ),
      graph('Failures by cause', 'One cause for all endpoints points at our network.', 'reqps', {
        '{{error_code}}': sum(rate('hookjet_attempts_total', 'outcome="failed"'), 'error_code'),
      }),
      graph('Open attempts', 'Rises when endpoints hang.', 'short', {
        '{{instance}}': sum(series('hookjet_attempts_open'), 'instance'),
      }),
      graph('Endpoint consumers', 'One for each endpoint with work due soon.', 'short', {
        '{{instance}}': sum(series('hookjet_endpoint_consumers'), 'instance'),
      }),
    ],
    Workspaces: [
      graph(
        'Busiest: attempts',
        'The workspaces that send the most.',
        'reqps',
        busiest(sum, 'hookjet_busiest_workspace_attempts_per_second'),
      ),
      graph(
        'Busiest: backlog',
        'Deliveries that are due and waiting.',
        'short',
        busiest(sum, 'hookjet_busiest_workspace_backlog'),
      ),
      graph(
        'Busiest: fan-out lag',
        "Age of a workspace's oldest event not yet matched.",
        's',
        busiest(max, 'hookjet_busiest_workspace_fanout_lag_seconds'),
      ),
      graph(
        'Busiest: broker storage',
        'What unfinished work takes. A third of the limit alerts.',
        'bytes',
        {
          ...busiest(sum, 'hookjet_busiest_workspace_storage_bytes'),
          'a third of the limit': `${max(series('hookjet_broker_storage_limit_bytes'))} / 3`,
        },
      ),
      graph(
        'Heavy workspaces',
        'Those over their share, whose deliveries are packed alone.',
        'short',
        {
          heavy: sum(series('hookjet_heavy_workspaces')),
        },
      ),
      graph('Installation suspended', 'At 1, events are accepted and nothing is sent.', 'none', {
        suspended: max(series('hookjet_suspended')),
      }),
    ],
    'Is it a source or the relay?': [
      graph('Sources being read', '0 when its stream or consumer cannot be read.', 'none', {
        '{{source}}': max(series('hookjet_source_up'), 'source'),
      }),
      graph('Relays', 'One is at work. 0 when a relay cannot use the outbox or the API.', 'none', {
        'at work': sum(series('hookjet_relay_active')),
        'to the {{peer}}': min(series('hookjet_relay_connected'), 'peer'),
      }),
      graph('Room for refusals', 'At the limit, refused events stay where they are.', 'bytes', {
        kept: max(series('hookjet_refusals_kept_bytes')),
        limit: max(series('hookjet_refusals_kept_limit_bytes')),
      }),
    ],
    'Is it a stage?': [
      graph('Ingest: refusals', 'By error code. The API logs the cause of each.', 'ops', {
        '{{transport}} {{code}}': sum(rate('hookjet_events_refused_total'), 'transport, code'),
      }),
      graph('Fan-out: work done', 'What became of events, and the deliveries made.', 'ops', {
        '{{outcome}}': sum(rate('hookjet_fanout_events_total'), 'outcome'),
        deliveries: sum(rate('hookjet_deliveries_created_total')),
      }),
      graph('Unread messages', 'What a stage has yet to read.', 'short', {
        'fan-out': sum(series('hookjet_fanout_lag_messages')),
        log: max(series('hookjet_projection_lag_messages')),
      }),
      graph('Lag by replica', 'One high line: a hot partition or a starved replica.', 's', {
        'fan-out {{instance}}': max(series('hookjet_fanout_lag_seconds'), 'instance'),
        'delivery {{instance}}': max(series('hookjet_dispatch_lag_seconds'), 'instance'),
      }),
      graph('Log: who writes it', 'Partitions by worker. All should be held.', 'none', {
        [replicaLegend]: sum(series('hookjet_partitions_held', 'role="projector"'), replica),
      }),
      graph('Management requests', 'By status.', 'reqps', {
        '{{status}}': sum(rate('hookjet_http_requests_total'), 'status'),
      }),
      graph('Faults', 'Errors that are no outage. A lasting rate is work that is stuck.', 'ops', {
        '{{app}} {{kind}}': sum(rate('hookjet_faults_total'), 'app, kind'),
      }),
      graph('Needs a person', 'Counts since each replica started. All should be zero.', 'short', {
        'set aside: {{stream}}': sum(series('hookjet_set_aside_total'), 'stream'),
        'streams lost': sum(series('hookjet_streams_lost_total')),
        'notices unsent': max(series('hookjet_notices_waiting')),
      }),
    ],
    'Is it a replica or a store?': [
      graph('Replicas answering', 'As Prometheus sees them.', 'none', {
        '{{app}}': sum(series('up'), 'app'),
      }),
      graph('Connections', '0 when any replica of the app has lost the store.', 'none', {
        '{{app}} to NATS': min(series('hookjet_broker_connected'), 'app'),
        '{{app}} to Postgres': min(series('hookjet_database_connected'), 'app'),
      }),
      graph('Partitions held', 'Even across the replicas of an app, and steady.', 'none', {
        '{{role}} {{instance}}': sum(series('hookjet_partitions_held'), 'role, instance'),
      }),
      graph('CPU', 'A replica is saturated near one core.', 'percentunit', {
        [replicaLegend]: sum(rate('process_cpu_seconds_total'), replica),
      }),
      graph('Memory', 'Resident. It should not follow the backlog.', 'bytes', {
        [replicaLegend]: sum(series('process_resident_memory_bytes'), replica),
      }),
      graph('Event loop delay', 'Seconds of delay put leases at risk.', 's', {
        [replicaLegend]: max(series('nodejs_eventloop_lag_seconds'), replica),
      }),
    ],
  },
});
