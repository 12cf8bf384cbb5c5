import { sharedHookjet, startReceiver } from '../support';
import { connectProducers, eventAsMessage, TRANSPORTS } from '../support/producers';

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

describe('an id that is used again', () => {
  const types = ['order.created', 'order.paid'];
  const profile = {
    event_types: types.map((name) => ({ name, description: name, collapse_window: '1h' })),
  };
  const first = {
    id: 'order-17',
    type: 'order.created',
    data: Buffer.from('{"n":9007199254740993,"s":"é"}'),
    recipients: [{ user_id: 'a', data: { own: 1 } }, { user_id: 'b' }],
    collapse_key: 'order',
  };
  const conflict = (field: string) => ({
    error: { code: 'EVENT_ID_CONFLICT', detail: expect.stringContaining(`differs in ${field};`) },
  });

  it.each(TRANSPORTS)('for another event is refused by %s, and a repeat is not', async (by) => {
    const workspace = await hookjet.api.createWorkspace({ profile });
    const publish = (change = {}) =>
      producers.publish(by, workspace.event({ ...first, ...change }));
    const status = { rest: { status: 409 }, grpc: { status: 6 }, nats: {} }[by];
    expect(await publish()).toEqual({ id: first.id, duplicate: false });

    for (const change of [
      { type: 'order.paid' },
      { retract: true, data: undefined },
      { data: Buffer.from('{"n":9007199254740992,"s":"é"}') },
      { workspace_data: { more: 1 } },
      { recipients: [first.recipients[0]] },
      { recipients: [{ user_id: 'a', data: { own: 2 } }, { user_id: 'b' }] },
      { remove_recipients: ['c'] },
      { collapse_key: 'other' },
    ]) {
      const [field] = Object.keys(change);
      expect(await publish(change)).toMatchObject({ ...conflict(field), ...status });
    }
    for (const change of [
      {},
      { data: Buffer.from('{ "s": "\\u00e9",\r\n "n": 9007199254740993 }') },
      { recipients: first.recipients.toReversed(), workspace_data: {} },
      { occurred_at: new Date().toISOString(), reference: 'second try' },
    ]) {
      expect(await publish(change)).toEqual({ id: first.id, duplicate: true });
    }
  });

  it('is refused in its place, within a batch or a stream and across them', async () => {
    const workspace = await orderedWorkspace();
    const eventsOf = (id: string) =>
      [{ id }, { id, type: 'other' }, { id }, { id: 'rest', data: { n: 2 } }].map((fields) =>
        workspace.event(fields),
      );
    const rest = await hookjet.api.post('/v1/events/batch', { events: eventsOf('rest') });
    const grpc = await producers.call('PublishBatch', {
      events: eventsOf('grpc').map(eventAsMessage),
    });
    const stream = producers.stream();
    for (const event of eventsOf('stream')) stream.write(eventAsMessage(event));
    const streamed = await stream.end().toArray();

    for (const results of [rest.body.results, grpc.results, streamed]) {
      expect(results.map((each) => each.error?.code ?? Boolean(each.duplicate))).toEqual([
        false,
        'EVENT_ID_CONFLICT',
        true,
        'EVENT_ID_CONFLICT',
      ]);
    }
    expect(await idsSentTo(workspace)).toEqual(['rest', 'grpc', 'stream']);
  });

  it('by many different events at once goes to exactly one of them', async () => {
    const workspace = await orderedWorkspace();
    const results = await Promise.all(
      Array.from({ length: 30 }, (_, n) =>
        producers.publish(TRANSPORTS[n % 3], workspace.event({ id: 'raced', data: { n } })),
      ),
    );
    const n = results.findIndex(({ error }) => !error);
    expect(results.toSpliced(n, 1)).toMatchObject(Array(29).fill(conflict('data')));
    expect(await idsSentTo(workspace)).toEqual(['raced']);
    expect(receiver.requests[0].json().data).toEqual({ n });
  });
});

it("an idempotency_key detects a repeat, and the id keeps the profile's format", async () => {
  const workspace = await orderedWorkspace();
  const event = workspace.event({ idempotency_key: 'try-1' });
  const { id } = await workspace.publish(event);
  expect(id).toMatch(/^evt_/);
  for (const transport of TRANSPORTS) {
    expect(await producers.publish(transport, event)).toEqual({ id, duplicate: true });
  }
  const refusal = async (change: object) =>
    (await producers.publish('rest', { ...event, ...change })).error;
  expect(await refusal({ data: { n: 2 } })).toMatchObject({ code: 'EVENT_ID_CONFLICT' });
  expect(await refusal({ id: 'both' })).toMatchObject({ code: 'VALIDATION_ERROR' });
  await workspace.publish({ id: 'try-1' });
  expect(await idsSentTo(workspace)).toEqual([id, 'try-1']);
});
