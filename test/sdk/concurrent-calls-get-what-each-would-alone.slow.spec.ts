import { HookjetClient, HookjetError, type HookjetEvent } from '@hookjet/client';
import { type Hookjet, startHookjet, until } from '../support';

let hookjet: Hookjet;

beforeAll(async () => {
  hookjet = await startHookjet({
    HOOKJET_MAX_BATCH_EVENTS: '20',
    HOOKJET_MAX_BATCH_BYTES: '8KB',
    HOOKJET_MAX_EVENT_BYTES: '2KB',
    HOOKJET_PARTITIONS: '1',
  });
});

const clientOf = (options = {}): HookjetClient =>
  new HookjetClient({ url: hookjet.url, key: hookjet.operatorKey, retryFor: 0, ...options });

/** All that a caller can see of each call, and the paths that were requested. */
async function publishAll(client: HookjetClient, events: HookjetEvent[]) {
  const fetches = jest.spyOn(globalThis, 'fetch');
  const answers = await Promise.all(
    events.map((event) =>
      client.publish(event).catch((error: HookjetError) => ({ ...error, message: error.message })),
    ),
  );
  const paths = fetches.mock.calls.map(([url]) => (url as URL).pathname);
  fetches.mockRestore();
  return { answers, paths };
}

it('gives each refused event the error that it gets alone, and stores its neighbours', async () => {
  const workspace = await hookjet.api.createWorkspace();
  await workspace.publish({ id: 'taken' });
  const refused = [
    workspace.event({ id: 'invalid', type: 'not a type' }),
    workspace.event({ id: 'large', data: { text: 'x'.repeat(3000) } }),
    workspace.event({ id: 'taken', data: { other: true } }),
    workspace.event({ id: 'lost', workspace: 'no-such-workspace' }),
  ];
  const alone = await publishAll(clientOf({ gather: false }), refused);
  expect(alone.answers).toMatchObject([422, 413, 409, 404].map((status) => ({ status })));

  const good = [workspace.event({ id: 'new' }), workspace.event({ id: 'taken' })];
  const { answers, paths } = await publishAll(clientOf(), [...refused, ...good]);
  expect(answers).toEqual([
    ...alone.answers,
    { id: 'new', duplicate: false },
    { id: 'taken', duplicate: true },
  ]);
  expect(paths).toEqual(['/v1/events/batch', ...Array(3).fill('/v1/events')]);
});

it("tells an event that is over its workspace's limit how long to wait", async () => {
  const [limited, free] = [
    await hookjet.api.createWorkspace({ ingest_limit: 1 }),
    await hookjet.api.createWorkspace(),
  ];
  const events = Array.from({ length: 18 }, () => limited.event());
  const options = { newId: jest.fn(() => `made-${options.newId.mock.calls.length}`) };
  const { answers } = await publishAll(clientOf(options), [...events, free.event()]);
  const alone = await until(async () =>
    (await publishAll(clientOf({ gather: false }), events)).answers.find((it) => 'code' in it),
  );
  expect(answers.slice(17)).toEqual([
    { ...alone, status: 429, ids: ['made-18'] },
    { id: 'made-19', duplicate: false },
  ]);
});

it.each([
  ['count', 100, 0],
  ['bytes', 18, 1500],
])("learns the server's lower limit of %s", async (_, count, bytes) => {
  const workspace = await hookjet.api.createWorkspace();
  const events = (): HookjetEvent[] =>
    Array.from({ length: count }, () => workspace.event({ data: { text: 'x'.repeat(bytes) } }));
  const client = clientOf();
  const { answers } = await publishAll(client, events());
  expect(answers).toMatchObject(Array(count).fill({ duplicate: false }));

  const refusals = await hookjet.metric('hookjet_events_refused_total');
  const { paths } = await publishAll(client, events());
  expect(paths.length).toBeLessThan(count / 2);
  expect(await hookjet.metric('hookjet_events_refused_total')).toBe(refusals);
});

it('tells an outage from a bad event when no event gets through', async () => {
  const workspace = await hookjet.api.createWorkspace();
  await workspace.publish();
  await hookjet.nats.kill();
  await until(async () => !(await hookjet.isReady()));
  const events = [workspace.event({ id: 'good' }), workspace.event({ id: 'bad', type: 'no type' })];
  const alone = await publishAll(clientOf({ gather: false }), events);
  expect(alone.answers).toMatchObject([{ status: 503, retryAfter: 2000 }, { status: 422 }]);
  expect((await publishAll(clientOf(), events)).answers).toEqual(alone.answers);
  const same = await publishAll(clientOf(), [events[0], events[0]]);
  expect(same.answers).toEqual([alone.answers[0], alone.answers[0]]);
});
