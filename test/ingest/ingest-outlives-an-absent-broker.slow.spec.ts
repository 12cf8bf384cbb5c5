import { HookjetClient } from '@hookjet/client';
import { eventually, startStack, until } from '../support';
import { connectProducers, eventAsMessage, TRANSPORTS } from '../support/producers';

let stack, app, workspace, producers;

beforeAll(async () => {
  stack = await startStack(
    { HOOKJET_PARTITIONS: '1' },
    { nats: { config: { max_payload: 256 * 1024 } } },
  );
  app = await stack.startApp('api');
  workspace = await app.api.createWorkspace();
  producers = await connectProducers(app, stack.natsUrl);
});
afterAll(() => producers.close());

async function acceptsByEveryTransport() {
  // A NATS client loses a request that it makes while it is reconnecting.
  await producers.close();
  producers = await connectProducers(app, stack.natsUrl);
  await eventually(async () => {
    for (const transport of TRANSPORTS) {
      expect(await producers.publish(transport, workspace.event())).toMatchObject({
        duplicate: false,
      });
    }
  });
}

it("a broker's smaller message limit becomes the size limit", async () => {
  const ofSize = (bytes) => {
    const empty = JSON.stringify(workspace.event({ data: { pad: '' } })).length;
    return workspace.event({ data: { pad: 'x'.repeat(bytes - empty) } });
  };
  const { status, body } = await app.api.post('/v1/events', ofSize(300_000));
  expect(status).toBe(413);
  const limit = Number(/\d+/.exec(body.detail));
  expect(limit).toBeLessThan(256 * 1024);
  const batch = await app.api.post('/v1/events/batch', { events: [ofSize(limit), ofSize(limit)] });
  expect(batch.body.results).toMatchObject([{ duplicate: false }, { duplicate: false }]);
});

it('while it is away producers are told to try again, and the client does', async () => {
  await stack.nats.kill();
  await until(async () => !(await producers.isServing()));
  const away = { error: { code: 'BROKER_UNAVAILABLE' }, retryAfter: '2' };
  expect(await producers.publish('rest', workspace.event())).toMatchObject({
    ...away,
    status: 503,
  });
  expect(await producers.publish('grpc', workspace.event())).toMatchObject({ ...away, status: 14 });
  const batch = await app.api.post('/v1/events/batch', {
    events: [workspace.event(), workspace.event({ id: 'a' })],
  });
  expect([batch.status, batch.headers['retry-after']]).toEqual([503, '2']);

  const refusals = () => app.metric('hookjet_events_refused_total');
  const before = await refusals();
  const receipt = new HookjetClient({ url: app.url, key: app.operatorKey }).publish(
    workspace.event(),
  );
  await until(async () => (await refusals()) > before);
  await stack.nats.start();
  expect(await receipt).toMatchObject({ duplicate: false });
  await acceptsByEveryTransport();
});

it('a stop ends open streams, and a start without the broker waits for it', async () => {
  const stream = producers.stream();
  const results = stream[Symbol.asyncIterator]();
  stream.write(eventAsMessage(workspace.event({ id: 'streamed' })));
  expect((await results.next()).value).toMatchObject({ id: 'streamed' });
  const ending = results.next().catch((error) => error);
  expect(await app.stop()).toBe(0);
  expect(await ending).toMatchObject({ code: 14, details: 'The server is stopping' });

  await stack.nats.kill();
  await app.start({}, 'alive');
  await eventually(async () =>
    expect((await producers.publish('rest', workspace.event())).status).toBe(503),
  );
  await stack.nats.start();
  await acceptsByEveryTransport();
});
