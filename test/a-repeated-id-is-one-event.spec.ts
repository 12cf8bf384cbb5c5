import { sharedHookjet, startReceiver } from './support';
import { connectProducers, TRANSPORTS } from './support/producers';

const hookjet = sharedHookjet();
let producers, receiver;

beforeAll(async () => (producers = await connectProducers(hookjet, hookjet.natsUrl)));
afterAll(() => producers.close());
beforeEach(async () => (receiver = await startReceiver()));
afterEach(() => receiver.close());

/** The endpoint is ordered, so whatever was accepted before a last event has come when that has. */
async function orderedWorkspace() {
  const workspace = await hookjet.api.createWorkspace();
  await workspace.createEndpoint({ url: `${receiver.origin}/${workspace.id}`, ordered: true });
  return workspace;
}

async function idsSentTo(workspace) {
  const isOwn = ({ target }) => target === `/${workspace.id}`;
  await workspace.publish({ id: 'last' });
  await receiver.waitFor(1, { where: (request) => isOwn(request) && request.json().id === 'last' });
  return receiver.requests
    .filter(isOwn)
    .map((request) => request.json().id)
    .slice(0, -1);
}

it('one id, 20 times at once by each transport, is one event', async () => {
  const workspace = await orderedWorkspace();
  const event = workspace.event({ id: 'order:17' });
  const results = await Promise.all(
    TRANSPORTS.flatMap((transport) =>
      Array.from({ length: 20 }, () => producers.publish(transport, event)),
    ),
  );
  expect(results.filter(({ duplicate }) => !duplicate)).toEqual([
    { id: 'order:17', duplicate: false },
  ]);
  expect(results.filter(({ duplicate }) => duplicate)).toEqual(
    Array(59).fill({ id: 'order:17', duplicate: true }),
  );
  expect(await idsSentTo(workspace)).toEqual(['order:17']);
});

it('an id is repeated only within its workspace, and a refusal does not use it up', async () => {
  const [one, other] = await Promise.all([orderedWorkspace(), orderedWorkspace()]);
  expect(
    (await hookjet.api.post('/v1/events', one.event({ id: 'same', type: 'webhook.test' }))).status,
  ).toBe(422);
  for (const workspace of [one, other]) {
    expect(await workspace.publish({ id: 'same' })).toEqual({ id: 'same', duplicate: false });
    expect(await idsSentTo(workspace)).toEqual(['same']);
  }
});

it('a batch keeps its order across events with and without ids, and a bad one fails alone', async () => {
  const workspace = await orderedWorkspace();
  const ids = [undefined, undefined, 'a', undefined, 'not valid', 'b', 'a', undefined, undefined];
  const events = [
    ...ids.map((id) => workspace.event({ id })),
    workspace.event({ workspace: 'nowhere' }),
  ];
  const { status, body } = await hookjet.api.post('/v1/events/batch', { events });

  expect(status).toBe(202);
  expect(body.results.map((result) => result.error?.code ?? result.duplicate)).toEqual([
    ...[false, false, false, false, 'VALIDATION_ERROR', false, true, false, false],
    'WORKSPACE_NOT_FOUND',
  ]);
  expect(body.results[4]).toEqual({
    error: { code: 'VALIDATION_ERROR', detail: expect.stringMatching(/^id: /) },
  });
  const accepted = body.results.filter(({ duplicate }) => duplicate === false).map(({ id }) => id);
  expect(await idsSentTo(workspace)).toEqual(accepted);
});
