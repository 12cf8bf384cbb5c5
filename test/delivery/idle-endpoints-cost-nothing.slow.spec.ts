import { closeLater, eventually, startHookjet, startReceiver, succeeded, until } from '../support';

/** Fan-out's, delivery's and the worker's two, for each partition, and the API's for the claims. */
const STANDING = 9;

it('5,000 idle endpoints and 2,000 origins gone quiet leave no consumer, series or socket', async () => {
  const hookjet = await startHookjet({ HOOKJET_PARTITIONS: '2' });
  const receiver = await startReceiver({ reply: [500, 500, 500, 200] });
  const connection = await hookjet.nats.connect();
  closeLater(() => connection.close());
  const manager = await connection.jetstreamManager();
  const consumers = async () => (await manager.getAccountInfo()).consumers;
  const series = async () =>
    (await hookjet.ops('/metrics')).text
      .split('\n')
      .filter((line) => /^hookjet_(?!http_)/.test(line)).length;
  const profile = await hookjet.api.createProfile({ timeout: '1m', retry: { delays: ['200ms'] } });
  await until(async () => (await consumers()) === STANDING);
  const seriesBefore = await series();

  const endpoints = Array.from({ length: 7000 }, (_, n) => ({
    id: `e${n}`,
    url: n < 2000 ? `http://origin-${n}.test:${receiver.port}/` : receiver.url,
    event_types: [n < 2000 ? 'thing.happened' : 'nothing.happened'],
    secret: `whsec_${Buffer.alloc(24, n).toString('base64')}`,
  }));
  await succeeded(
    hookjet.api.post('/v1/import', {
      workspaces: [{ id: 'many', name: 'Many', profile, endpoints }],
    }),
  );
  await succeeded(
    hookjet.api.post('/v1/events', { workspace: 'many', type: 'thing.happened', data: {} }),
  );
  const requests = await receiver.waitFor(2003, { timeout: 60_000 });
  expect(new Set(requests.map(({ headers }) => headers.host)).size).toBe(2000);
  expect(await hookjet.metric('hookjet_attempts_total', { error_code: 'dns_lookup_failed' })).toBe(
    0,
  );

  await eventually(async () => {
    expect(await consumers()).toBe(STANDING);
    expect(await series()).toBe(seriesBefore);
    expect(receiver.openConnections).toBe(0);
  });
});
