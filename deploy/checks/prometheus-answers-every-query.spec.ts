import { headers } from 'nats';
import { closeLater, eventually, startReceiver, succeeded } from '../../test/support';
import { everythingOn, NAMESPACE, ofKind } from './support/chart';
import { startPrometheus } from './support/prometheus';
import { installRelease, type Release } from './support/release';
import { run } from './support/tools';

let release: Release;
let prometheus: Awaited<ReturnType<typeof startPrometheus>>;

async function customer(reply: number, endpoint: object = {}, delays = ['100ms', '1h']) {
  const receiver = await startReceiver({ reply });
  closeLater(() => receiver.close());
  const workspace = await release.api.createWorkspace({ profile: { retry: { delays } } });
  await workspace.createEndpoint({ url: receiver.url, ...endpoint });
  return workspace;
}

async function sendMixedTraffic() {
  const healthy = await customer(200);
  const limited = await customer(200, { rate_limit: 1 });
  const retrying = await customer(500);
  const dying = await customer(404, {}, ['100ms']);
  const gone = await customer(410);

  await healthy.publishMany(50);
  await limited.publishMany(200);
  for (const workspace of [retrying, dying, gone]) await workspace.publishMany(3);
  await healthy.publish({ id: 'twice' });
  await healthy.publish({ id: 'twice' });
  await release.api.post('/v1/events', healthy.event({ data: 'not an object' }));

  const outboxed = await customer(200);
  await release.postgres.query('insert into hookjet_outbox (event) values ($1)', [
    outboxed.event(),
  ]);
  await succeeded(release.api.put('/v1/sources/orders', { subject: 'orders.>' }));

  const connection = await release.nats.connect();
  await connection.jetstream().publish('orders.new', JSON.stringify(outboxed.event()));
  const authorization = headers();
  authorization.set('Authorization', `Bearer ${release.api.key}`);
  const event = JSON.stringify(healthy.event());
  await connection.request('hookjet.publish', event, { headers: authorization, timeout: 30_000 });
  await connection.close();
}

beforeAll(async () => {
  const { keda, fanout, delivery } = everythingOn;
  const on = { enabled: true };
  const monitoring = { serviceMonitor: on, prometheusRule: on, dashboards: on };
  release = await installRelease({ monitoring, keda, fanout, delivery });
  prometheus = await startPrometheus(release);
  await sendMixedTraffic();
});

const dashboards = () =>
  ofKind(release.manifests, 'ConfigMap').map(({ data }) => JSON.parse(String(Object.values(data))));

/** Fills in Grafana's variables. */
const ask = (expr: string) =>
  prometheus.query(
    expr
      .replaceAll('$namespace', NAMESPACE)
      .replaceAll('$job', 'hookjet')
      .replaceAll('$__rate_interval', '5m'),
  );

async function expectData(queries: string[]) {
  expect(queries.length).toBeGreaterThan(0);
  await eventually(async () => {
    const answers = await Promise.all(queries.map(ask));
    const empty = queries.filter(
      (_, index) => !answers[index].some(({ value }) => Number.isFinite(value)),
    );
    expect(empty).toEqual([]);
  });
}

test('every panel and variable of every dashboard gets data', async () => {
  const panels = dashboards().flatMap(({ panels }) =>
    panels.flatMap(({ targets = [] }) => targets),
  );
  const variables = dashboards()
    .flatMap(({ templating }) => templating.list.filter(({ type }) => type === 'query'))
    .map(({ query }) => query.replace(/label_values\((.+), \w+\)/, '$1'));
  // That gauge has a series only while fan-out is behind, as it is in test/fairness.
  const queries = panels.map(({ expr }) =>
    expr.replace('busiest_workspace_fanout_lag_seconds', 'fanout_lag_seconds'),
  );
  await expectData([...queries, ...variables]);
});

test("the autoscalers' queries get data, as does every metric that an alert reads", async () => {
  const scalers = ofKind(release.manifests, 'ScaledObject').map(
    ({ spec }) => spec.triggers[1].metadata.query,
  );
  const rules = ofKind(release.manifests, 'PrometheusRule')[0].spec.groups[0].rules;
  const metrics = rules.flatMap(({ expr }) => expr.match(/\w+\{job=".+?",namespace=".+?"/g));
  await expectData([...scalers, ...metrics.map((selector) => `${selector}}`)]);
});

test('the figures tell what the traffic did', async () => {
  await expectData([
    'hookjet_events_accepted_total{transport="rest"} == 260',
    'hookjet_events_accepted_total{transport="nats"} == 1',
    'hookjet_events_accepted_total{transport="source"} == 1',
    'hookjet_events_accepted_total{transport="outbox"} == 1',
    'sum(hookjet_events_duplicate_total) == 1',
    'hookjet_events_refused_total{code="VALIDATION_ERROR"} == 1',
    'hookjet_attempts_total{error_code="http_5xx"} == 6',
    'sum(hookjet_retries_waiting) == 3',
    'sum(hookjet_deliveries_dead_total) >= 3',
    'sum(hookjet_backlog_deliveries) > 3',
    'hookjet_backlog_oldest_age_seconds > 0',
    'hookjet_rate_limited_seconds_total > 0',
    'hookjet_endpoints_disabled{reason="gone"} == 1',
    'hookjet_worst_endpoint_backlog{endpoint!="ops"} > 3',
    'hookjet_broker_storage_bytes > 0',
  ]);
});

test('broken and slow customers leave no alert even pending', async () => {
  const { rules } = ofKind(release.manifests, 'PrometheusRule')[0].spec.groups[0];
  const quiet = rules.map(({ alert }) => [alert, 'ok', 'inactive']);
  const now = Date.now();
  await eventually(async () => expect(await prometheus.alertsAfter(now)).toEqual(quiet));
});

test("promtool passes each app's metrics", async () => {
  for (const pod of release.pods) {
    const input = await (await fetch(`http://${pod.addressOf('ops')}/metrics`)).text();
    expect(input).toMatch(/^hookjet_(broker_connected|relay_active) 1$/m);
    run('promtool', ['check', 'metrics'], { input });
  }
});
