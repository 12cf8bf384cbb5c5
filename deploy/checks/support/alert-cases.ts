/** Series, in promtool's notation, with a sample a minute. Each gets the job and namespace labels. */
export type Series = Record<string, string>;

export const MINUTES = 90;
export const steady = (value: number) => `${value}x${MINUTES}`;
export const rising = (step: number) => `0+${step}x${MINUTES}`;
/** At `before`, then at `after` for the last `minutes`. */
export const turning = (before: number | '_', after: number, minutes: number) =>
  `${before}x${MINUTES - minutes} ${after}x${minutes}`;

const API = 'up{app="api",instance="a"}';
const SECOND_API = 'up{app="api",instance="b"}';
const SUCCEEDED = 'hookjet_attempts_total{outcome="succeeded"}';
const TIMED_OUT = 'hookjet_attempts_total{outcome="failed",error_code="connection_timeout"}';
const CONNECTED = 'hookjet_broker_connected{instance="a"}';
const DATABASE = 'hookjet_database_connected{instance="a"}';
const HELD = 'hookjet_partitions_held{role="delivery",instance="b"}';
const PROJECTOR = 'hookjet_partitions_held{role="projector",instance="a"}';
const STORED = 'hookjet_broker_storage_bytes{}';
const LIMIT = 'hookjet_broker_storage_limit_bytes{}';
const MISSING = 'hookjet_history_missing_seconds{}';
const UNSCRUBBED = 'hookjet_unscrubbed_seconds{}';
const LOST = 'hookjet_streams_lost_total{}';
const SET_ASIDE = 'hookjet_set_aside_total{stream="events"}';
const SUSPENDED = 'hookjet_suspended{instance="a"}';
const REFUSALS_LOST = 'hookjet_refusals_lost_total{}';
const KEPT = 'hookjet_refusals_kept{}';
const KEPT_BYTES = 'hookjet_refusals_kept_bytes{}';
const SOURCE = 'hookjet_source_up{source="orders",instance="a"}';
const STUCK = 'hookjet_relay_stuck_rows{}';
const relay = (instance: string) => `hookjet_relay_connected{peer="api",instance="${instance}"}`;
const stored = (workspace: string, stage: string) =>
  `hookjet_busiest_workspace_storage_bytes{workspace="${workspace}",stage="${stage}"}`;
const backlog = (workspace: string) =>
  `hookjet_busiest_workspace_backlog{workspace="${workspace}"}`;
const faults = (kind: string) => `hookjet_faults_total{app="fanout",kind="${kind}"}`;
const refused = (code: string) => `hookjet_events_refused_total{code="${code}"}`;
const requests = (status: number) => `hookjet_http_requests_total{status="${status}"}`;
const failing = (workspace: string, endpoint = 'e') =>
  `hookjet_worst_endpoint_failures{workspace="${workspace}",endpoint="${endpoint}"}`;

export const healthy: Series = {
  [API]: steady(1),
  [SECOND_API]: steady(1),
  'up{app="fanout",instance="a"}': steady(1),
  'up{app="delivery",instance="a"}': steady(1),
  [CONNECTED]: steady(1),
  [DATABASE]: steady(1),
  'hookjet_partitions{}': steady(16),
  'hookjet_partitions_held{role="fanout",instance="a"}': steady(16),
  'hookjet_partitions_held{role="delivery",instance="a"}': steady(8),
  [HELD]: steady(8),
  [PROJECTOR]: steady(16),
  // As full as history ever makes it.
  [STORED]: steady(50),
  [MISSING]: steady(0),
  [UNSCRUBBED]: steady(900),
  [LIMIT]: steady(100),
  [SUSPENDED]: steady(0),
  [LOST]: steady(0),
  [SET_ASIDE]: steady(0),
  [REFUSALS_LOST]: steady(0),
  [KEPT]: steady(0),
  [KEPT_BYTES]: steady(0),
  'hookjet_refusals_kept_limit_bytes{}': steady(100),
  [SOURCE]: steady(1),
  [relay('a')]: steady(1),
  [relay('b')]: steady(1),
  [STUCK]: steady(0),
  [SUCCEEDED]: rising(600),
  [requests(200)]: rising(100),
};

/** One customer, the only one with traffic, whose endpoints all hang. */
export const brokenCustomer: Series = {
  [SUCCEEDED]: steady(0),
  [TIMED_OUT]: rising(6000),
  [failing('acme', 'one')]: rising(2000),
  [failing('acme', 'two')]: rising(2000),
  [failing('acme', 'three')]: rising(2000),
  'hookjet_backlog_deliveries{}': rising(100_000),
  'hookjet_backlog_oldest_age_seconds{}': rising(60),
  'hookjet_retries_waiting{}': rising(1000),
  'hookjet_endpoints_paused{}': steady(3),
  'hookjet_endpoints_disabled{reason="failing"}': steady(1),
  'hookjet_deliveries_dead_total{reason="retries_exhausted"}': rising(100),
};

const threeFailing = {
  [TIMED_OUT]: rising(60),
  [failing('a')]: rising(1),
  [failing('b')]: rising(1),
  [failing('c')]: rising(1),
};
const lag = (metric: string, over: number, minutes: number) => ({
  firing: [{ [`${metric}{}`]: turning(0, over + 1, minutes + 1) }],
  quiet: [{ [`${metric}{}`]: steady(over) }, { [`${metric}{}`]: turning(0, over + 1, 2) }],
});
const deliveryLag = lag('hookjet_dispatch_lag_seconds', 60, 5);

/** For each alert, changes to `healthy` that fire it, and near misses that do not. */
export const cases: Record<string, { firing: Series[]; quiet: Series[] }> = {
  HookjetAppDown: {
    firing: [
      { [API]: turning(1, 0, 5), [SECOND_API]: turning(1, 0, 5) },
      { 'up{app="fanout",instance="a"}': '1x10 stale' },
    ],
    quiet: [{ [API]: steady(0) }],
  },
  HookjetReplicaDown: {
    firing: [{ [API]: turning(1, 0, 20) }],
    quiet: [{ [API]: turning(1, 0, 5) }],
  },
  HookjetBrokerUnreachable: {
    firing: [{ [CONNECTED]: turning(1, 0, 5) }],
    quiet: [{ [CONNECTED]: turning(1, 0, 1) }],
  },
  HookjetDatabaseUnreachable: {
    firing: [{ [DATABASE]: turning(1, 0, 7) }],
    quiet: [{ [DATABASE]: turning(1, 0, 2) }],
  },
  HookjetPartitionsUnheld: {
    firing: [{ [HELD]: turning(8, 7, 5) }],
    quiet: [{ [HELD]: turning(8, 0, 1) }],
  },
  HookjetEventsRefused: {
    firing: [{ [refused('BROKER_UNAVAILABLE')]: rising(5) }],
    quiet: [
      { [refused('VALIDATION_ERROR')]: rising(500) },
      { [refused('BROKER_UNAVAILABLE')]: turning(0, 40, 6) },
    ],
  },
  HookjetEventsLost: {
    firing: [{ [REFUSALS_LOST]: turning(0, 1, 2) }, { [REFUSALS_LOST]: turning('_', 1, 2) }],
    quiet: [{ [REFUSALS_LOST]: turning(0, 1, 40) }],
  },
  HookjetRefusalsKept: {
    firing: [{ [KEPT]: turning(0, 1, 7) }],
    quiet: [{ [KEPT]: turning(3, 0, 1) }],
  },
  HookjetRefusalsNearlyFull: {
    firing: [{ [KEPT_BYTES]: steady(81) }],
    quiet: [{ [KEPT_BYTES]: steady(79) }],
  },
  HookjetSourceDown: {
    firing: [{ [SOURCE]: turning(1, 0, 7), 'hookjet_source_up{source="other"}': steady(1) }],
    quiet: [{ [SOURCE]: turning(1, 0, 2) }],
  },
  HookjetSourceLagging: lag('hookjet_source_lag_seconds', 60, 10),
  HookjetRelayCutOff: {
    firing: [{ [relay('a')]: turning(1, 0, 7), [relay('b')]: turning(1, 0, 7) }],
    quiet: [{ [relay('a')]: steady(0) }],
  },
  HookjetRelayLagging: lag('hookjet_relay_lag_seconds', 60, 10),
  HookjetOutboxRowsStuck: {
    firing: [{ [STUCK]: turning(0, 1, 7) }],
    quiet: [{ [STUCK]: turning(0, 1, 2) }],
  },
  HookjetFanoutLagging: lag('hookjet_fanout_lag_seconds', 60, 5),
  HookjetDeliveryLagging: {
    firing: [...deliveryLag.firing, { ...deliveryLag.firing[0], [SUSPENDED]: `_x${MINUTES}` }],
    quiet: [...deliveryLag.quiet, { ...deliveryLag.firing[0], [SUSPENDED]: steady(1) }],
  },
  HookjetLogLagging: lag('hookjet_projection_lag_seconds', 300, 10),
  HookjetLogStopped: {
    firing: [{ [PROJECTOR]: turning(16, 8, 12) }, { [PROJECTOR]: `_x${MINUTES}` }],
    quiet: [{ [PROJECTOR]: turning(16, 0, 2) }],
  },
  HookjetBrokerStorageFilling: {
    firing: [{ [STORED]: steady(61) }],
    quiet: [{ [STORED]: steady(59) }, { [LIMIT]: steady(0) }],
  },
  HookjetBrokerStorageNearlyFull: {
    firing: [{ [STORED]: steady(76) }],
    quiet: [{ [STORED]: steady(74) }, { [LIMIT]: steady(0) }],
  },
  HookjetHistoryCutShort: {
    firing: [{ [MISSING]: turning(0, 3600, 20) }],
    quiet: [{ [MISSING]: turning(0, 3600, 5) }, { [MISSING]: turning(3600, 0, 2) }],
  },
  HookjetScrubbingOverdue: {
    firing: [{ [UNSCRUBBED]: steady(13 * 3600) }],
    quiet: [{ [UNSCRUBBED]: steady(11 * 3600) }],
  },
  HookjetStreamsLost: {
    firing: [{ [LOST]: turning(0, 1, 2) }, { [LOST]: turning('_', 1, 2) }],
    quiet: [{ [LOST]: turning(0, 1, 40) }, { [LOST]: turning('_', 0, 2) }],
  },
  HookjetMessagesSetAside: {
    firing: [{ [SET_ASIDE]: turning(0, 1, 2) }, { [SET_ASIDE]: turning('_', 1, 2) }],
    quiet: [{ [SET_ASIDE]: turning(0, 1, 40) }],
  },
  HookjetWorkHeldUp: {
    firing: [{ [faults('own_fault')]: rising(2) }, { [faults('newer_record')]: rising(2) }],
    quiet: [{ [faults('own_fault')]: turning(0, 1, 12) }, { [faults('bad_data')]: rising(2) }],
  },
  HookjetFaults: {
    firing: [
      { [faults('own_fault')]: turning(0, 1, 2) },
      { [faults('newer_record')]: turning('_', 1, 2) },
      { [faults('bad_data')]: turning(0, 1, 2) },
    ],
    quiet: [{ [faults('own_fault')]: steady(0) }, { [faults('own_fault')]: turning(0, 1, 40) }],
  },
  HookjetNoEndpointAnswers: {
    firing: [{ ...threeFailing, [SUCCEEDED]: steady(9) }],
    quiet: [
      threeFailing,
      {
        ...threeFailing,
        [SUCCEEDED]: steady(9),
        'hookjet_attempts_total{outcome="failed",error_code="http_5xx"}': rising(1),
      },
    ],
  },
  HookjetApiErrors: {
    firing: [{ [requests(500)]: rising(5) }],
    quiet: [{ [requests(404)]: rising(500) }],
  },
  HookjetNoticesStuck: {
    firing: [{ 'hookjet_notices_waiting{}': turning(0, 1, 65) }],
    quiet: [{ 'hookjet_notices_waiting{}': turning(0, 1, 30) }],
  },
  HookjetWorkspaceFillsStorage: {
    firing: [
      { [stored('a', 'fanout')]: steady(17), [stored('a', 'delivery')]: steady(17) },
      { [stored('a', 'delivery')]: steady(34), [SUSPENDED]: steady(1) },
    ],
    quiet: [
      { [stored('a', 'delivery')]: steady(33), [stored('b', 'delivery')]: steady(33) },
      { [stored('a', 'delivery')]: turning(0, 50, 2) },
      { [stored('a', 'delivery')]: steady(50), [LIMIT]: steady(0) },
    ],
  },
  HookjetWorkspaceBacklogged: {
    firing: [{ [backlog('a')]: turning(0, 100_001, 65), [backlog('b')]: steady(10) }],
    quiet: [
      { [backlog('a')]: steady(100_000), [backlog('b')]: steady(100_000) },
      { [backlog('a')]: turning(0, 5_000_000, 50) },
      { [backlog('a')]: steady(5_000_000), [SUSPENDED]: steady(1) },
    ],
  },
  HookjetLeftSuspended: {
    firing: [{ [SUSPENDED]: turning(0, 1, 65), 'hookjet_suspended{instance="b"}': steady(1) }],
    quiet: [{ [SUSPENDED]: turning(0, 1, 50) }, { [SUSPENDED]: turning(1, 0, 2) }],
  },
};
