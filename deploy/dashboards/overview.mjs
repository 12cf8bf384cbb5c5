import { board, graph, stat } from './panels.mjs';
import { max, percentiles, rate, series, sum } from './promql.mjs';

const accepted = rate('hookjet_events_accepted_total');
const succeeded = sum(rate('hookjet_attempts_total', 'outcome="succeeded"'));
const fanoutLag = max(series('hookjet_fanout_lag_seconds'));
const dispatchLag = max(series('hookjet_dispatch_lag_seconds'));
const logLag = max(series('hookjet_projection_lag_seconds'));
const held = sum(series('hookjet_partitions_held', 'role=~"fanout|delivery"'));

export const overview = board({
  uid: 'hookjet-overview',
  title: 'Hookjet: overview',
  description: 'Is Hookjet taking events and getting them out?',
  rows: {
    Now: [
      stat('Accepted', 'Events stored each second.', 'ops', sum(accepted)),
      stat('Delivered', 'Attempts that succeed each second.', 'ops', succeeded),
      stat('Fan-out lag', 'Age of the oldest event not yet matched.', 's', fanoutLag, [10, 60]),
      stat('Delivery lag', 'Age of the oldest work not yet picked up.', 's', dispatchLag, [10, 60]),
      stat('Log lag', 'How far the delivery log is behind.', 's', logLag, [60, 300]),
      stat(
        'Partitions unheld',
        'Fan-out and delivery each hold every partition. Above zero, some workspaces wait.',
        'none',
        `clamp_min(2 * ${max(series('hookjet_partitions'))} - (${held} or vector(0)), 0)`,
        [1, 2],
      ),
    ],
    Traffic: [
      graph('Accepted events', 'By the way they came in.', 'ops', {
        '{{transport}}': sum(accepted, 'transport'),
        'duplicates, not sent again': sum(rate('hookjet_events_duplicate_total')),
      }),
      graph('Refused events', 'Bad input, or a broker that is full or away.', 'ops', {
        '{{transport}}': sum(rate('hookjet_events_refused_total'), 'transport'),
      }),
      graph('Attempts', 'Requests to endpoints. Some failures are normal.', 'reqps', {
        '{{outcome}}': sum(rate('hookjet_attempts_total'), 'outcome'),
      }),
    ],
    'Waiting to come in': [
      graph('Lag of sources and the outbox', 'Age of the oldest event not yet accepted.', 's', {
        'source {{source}}': max(series('hookjet_source_lag_seconds'), 'source'),
        outbox: max(series('hookjet_relay_lag_seconds')),
      }),
      graph('Events waiting', 'In your own streams, and in the outbox.', 'short', {
        'source {{source}}': max(series('hookjet_source_lag_messages'), 'source'),
        outbox: max(series('hookjet_relay_lag_rows')),
      }),
      graph(
        'Refused, and nobody was told',
        'Each waits for a person. All should be zero.',
        'short',
        {
          'kept refusals': max(series('hookjet_refusals_kept')),
          'stuck in the outbox': max(series('hookjet_relay_stuck_rows')),
          'lost since the start': sum(series('hookjet_refusals_lost_total')),
        },
      ),
    ],
    Speed: [
      graph(
        'Acceptance to first attempt',
        'Includes waits for a rate limit, a pause or order.',
        's',
        percentiles('hookjet_first_attempt_delay_seconds'),
      ),
      graph(
        'Attempt duration',
        'How long endpoints take to answer.',
        's',
        percentiles('hookjet_attempt_duration_seconds'),
      ),
      graph('Lag by stage', 'Our own delay. No endpoint can raise these.', 's', {
        'fan-out': fanoutLag,
        delivery: dispatchLag,
        log: logLag,
      }),
    ],
    'Waiting for endpoints': [
      graph('Backlog', "Deliveries in endpoints' own queues.", 'short', {
        'due now': sum(series('hookjet_backlog_deliveries')),
        'waiting retries': sum(series('hookjet_retries_waiting')),
      }),
      graph('Oldest due delivery', 'Hours are normal while any endpoint is paused.', 's', {
        age: max(series('hookjet_backlog_oldest_age_seconds')),
      }),
      graph('Endpoints not receiving', 'A paused one resumes by itself.', 'short', {
        paused: sum(series('hookjet_endpoints_paused')),
        'disabled: {{reason}}': max(series('hookjet_endpoints_disabled'), 'reason'),
      }),
      graph('Deliveries given up', 'They stand in the log, and can be sent again.', 'ops', {
        'dead: {{reason}}': sum(rate('hookjet_deliveries_dead_total'), 'reason'),
        cancelled: sum(rate('hookjet_deliveries_cancelled_total')),
      }),
      graph('Time spent rate-limited', 'Seconds of waiting for a limit, each second.', 'none', {
        waiting: sum(rate('hookjet_rate_limited_seconds_total')),
      }),
      graph(
        'Broker storage',
        'History gives way at 50% of the limit, and ingest refuses at 80%; 0 is no known limit.',
        'bytes',
        {
          used: max(series('hookjet_broker_storage_bytes')),
          limit: max(series('hookjet_broker_storage_limit_bytes')),
        },
      ),
      graph(
        'History in the streams',
        'How far back it reaches, and how much is missing for lack of storage.',
        's',
        {
          kept: max(series('hookjet_history_seconds')),
          missing: max(series('hookjet_history_missing_seconds')),
        },
      ),
      graph(
        'Scrubbing',
        "How long the oldest erased content has waited to leave NATS's disk.",
        's',
        {
          waiting: max(series('hookjet_unscrubbed_seconds')),
        },
      ),
    ],
  },
});
