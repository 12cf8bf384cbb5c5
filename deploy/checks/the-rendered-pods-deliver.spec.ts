import { once } from 'node:events';
import { connect } from 'node:http2';
import { Webhook } from 'standardwebhooks';
import { closeLater, startReceiver, until } from '../../test/support';
import { installRelease, type Release } from './support/release';

let release: Release;

beforeAll(async () => {
  release = await installRelease({ worker: { enabled: true } });
});

async function subscribe(options = {}) {
  const receiver = await startReceiver(options);
  closeLater(() => receiver.close());
  const workspace = await release.api.createWorkspace();
  const { secret } = await workspace.createEndpoint({ url: receiver.url });
  return { receiver, workspace, secret };
}

test('an event arrives signed, and is logged', async () => {
  const { receiver, workspace, secret } = await subscribe();
  const { id } = await workspace.publish({ data: { from: 'the chart' } });

  const [{ text, headers }] = await receiver.waitFor();
  expect(new Webhook(secret).verify(text, headers)).toMatchObject({
    id,
    data: { from: 'the chart' },
  });
  await workspace.waitForDelivery({ state: 'succeeded' });
});

test('a row of the outbox arrives', async () => {
  const { receiver, workspace } = await subscribe();
  const event = workspace.event({ data: { from: 'the outbox' } });
  await release.postgres.query('insert into hookjet_outbox (event) values ($1)', [event]);

  const [request] = await receiver.waitFor();
  expect(request.json().data).toEqual(event.data);
});

test('the gRPC port speaks HTTP/2, and every connection to Postgres has TLS', async () => {
  const session = connect(`http://${release.pods[0].addressOf('grpc')}`);
  await once(session, 'remoteSettings');
  session.close();

  const sql = `select distinct ssl from pg_stat_ssl join pg_stat_activity using (pid) where application_name = 'hookjet/2'`;
  expect(await release.postgres.query(sql)).toEqual([{ ssl: true }]);
});

test('while Postgres is away no pod is restarted, and the API stays in its Service', async () => {
  const { receiver, workspace } = await subscribe();
  await workspace.publish();
  await receiver.waitFor(1);
  const [api] = release.pods;

  await release.postgres.stop();
  await until(async () => !(await fetch(`http://${api.addressOf('ops')}/readyz`)).ok);
  expect(await api.passes('readinessProbe')).toBe(true);
  for (const pod of release.pods) expect(await pod.passes('livenessProbe')).toBe(true);
  await workspace.publish();
  await receiver.waitFor(2);

  await release.postgres.start();
  await until(async () => (await workspace.deliveries({ state: 'succeeded' })).length === 2);
});

test('SIGTERM ends each pod cleanly within its grace period, even with an attempt hanging', async () => {
  const { receiver, workspace } = await subscribe({ reply: 'hang' });
  await workspace.publish();
  await receiver.waitFor();

  const codes = release.pods.map(async ({ spec, stop }) => {
    const waited = spec.containers[0].lifecycle?.preStop.sleep.seconds ?? 0;
    const kill = setTimeout(stop, (spec.terminationGracePeriodSeconds - waited) * 1000, 'SIGKILL');
    return stop('SIGTERM').finally(() => clearTimeout(kill));
  });
  expect(await Promise.all(codes)).toEqual([0, 0, 0, 0, 0]);
});
