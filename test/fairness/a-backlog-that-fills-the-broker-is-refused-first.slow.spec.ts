import {
  type App,
  eventIds,
  eventually,
  type Hookjet,
  startHookjet,
  startReceiver,
  succeeded,
} from '../support';
import { publishUntilFull } from '../support/fill';
import { customerOf } from './neighbours';

const MIB = 2 ** 20;
const LIMIT = 40 * MIB;

let hookjet: Hookjet;

beforeEach(async () => {
  hookjet = await startHookjet({ HOOKJET_PARTITIONS: '1', HOOKJET_STORAGE_LIMIT: '40MB' });
});
afterEach(() => hookjet.close());

const backlogOf = ({ id }, app: App = hookjet) =>
  app.metric('hookjet_busiest_workspace_storage_bytes', { workspace: id });

async function expectNeighbourGoesOn(api = hookjet.api) {
  const receiver = await startReceiver({ reply: [500, 200] });
  const profile = { retry: { delays: ['100ms'] } };
  const fields = () => ({ ordered: true });
  const neighbour = await customerOf(api, receiver, 1, { profile, fields });
  const ids = await neighbour.publishMany(50);
  expect(eventIds(await receiver.waitFor(51))).toEqual([ids[0], ...ids]);
}

test('its neighbours go on, and it is let in again once it has drained', async () => {
  const receiver = await startReceiver({ reply: 500 });
  const profile = { retry: { delays: ['3s'], repeat_last: true } };
  const filler = await customerOf(hookjet.api, receiver, 4, { profile });
  const ids = await publishUntilFull(filler, 100_000);
  expect(await backlogOf(filler)).toBeGreaterThan(LIMIT / 4);
  await expectNeighbourGoesOn();

  receiver.replyWith(200);
  await eventually(async () =>
    expect(await filler.deliveries({ state: 'succeeded' })).toHaveLength(4 * ids.length),
  );
  await eventually(() => filler.publish());
});

test('one accepted event whose copies would fill the broker waits, and all of them arrive', async () => {
  const receiver = await startReceiver({ reply: 500 });
  const profile = { retry: { delays: ['3s'], repeat_last: true } };
  const filler = await customerOf(hookjet.api, receiver, 100, { profile });
  await filler.publish({ data: { text: 'x'.repeat(600_000) } });
  await eventually(async () => {
    const { status, body } = await hookjet.api.post('/v1/events', filler.event());
    expect([status, body.detail]).toEqual([503, expect.stringContaining('this workspace')]);
  });
  await eventually(async () => expect(await backlogOf(filler)).toBeGreaterThan(LIMIT / 2));
  await expectNeighbourGoesOn();

  receiver.replyWith(200);
  await eventually(async () => {
    const deliveries = await filler.deliveries();
    expect(deliveries.filter(({ state }) => state !== 'succeeded')).toEqual([]);
    expect(deliveries.length).toBeGreaterThanOrEqual(100);
  });
});

test('a clean stop meanwhile repeats nothing, and the next owner knows the size of the backlog', async () => {
  const receiver = await startReceiver();
  const fields = () => ({ ordered: true, suspended: true });
  const filler = await customerOf(hookjet.api, receiver, 20, { fields });
  const ids = await filler.publishMany(50);
  ids.push(...(await filler.publishMany(20, () => ({ data: { text: 'x'.repeat(100_000) } }))));
  await eventually(async () => expect(await backlogOf(filler)).toBeGreaterThan(LIMIT / 2));
  await hookjet.stop();

  const next = await hookjet.stack.startApp('up');
  await eventually(async () => expect(await backlogOf(filler, next)).toBeGreaterThan(LIMIT / 2));
  await expectNeighbourGoesOn(next.api);
  for (const { id } of await next.api.list(`${filler.path}/endpoints`)) {
    await succeeded(next.api.patch(`${filler.path}/endpoints/${id}`, { suspended: false }));
  }
  await eventually(async () =>
    expect(await next.api.list(`${filler.path}/deliveries`, { state: 'succeeded' })).toHaveLength(
      1400,
    ),
  );
  expect(receiver.requests).toHaveLength(1400);
  expect(eventIds(receiver.requests.filter(({ target }) => target.endsWith('/7')))).toEqual(ids);
});
