import { eventually, startHookjet, startReceiver, succeeded, until } from './support';

it('5,000 idle endpoints and 2,000 origins gone quiet leave no consumer, series or socket', async () => {
  const hookjet = await startHookjet();
  const receiver = await startReceiver({ reply: [500, 500, 500, 200] });
  const connection = await hookjet.nats.connect();
  const manager = await connection.jetstreamManager();
  const consumers = async () => (await manager.getAccountInfo()).consumers;
  const series = async () =>
    (await hookjet.ops('/metrics')).text
      .split('\n')
      .filter((line) => /^hookjet_(?!http_)/.test(line)).length;
  const profile = await hookjet.api.createProfile({ retry: { delays: ['200ms'] } });
  await until(async () => (await consumers()) === 33);
  const seriesBefore = await series();

  const endpoints = Array.from({ length: 7000 }, (_, n) => ({
    id: `e${n}`,
    url: `http://origin-${n}.test:${receiver.port}/`,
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
  await receiver.waitFor(2003);
  expect(await consumers()).toBeLessThanOrEqual(33 + 3);

  await eventually(async () => {
    expect(await consumers()).toBe(33);
    expect(await series()).toBe(seriesBefore);
    expect(receiver.openConnections).toBe(0);
  });
  await Promise.all([connection.close(), receiver.close()]);
});
