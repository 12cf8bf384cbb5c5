import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  eventIds,
  eventually,
  type Hookjet,
  type Receiver,
  startHookjet,
  startReceiver,
  succeeded,
  until,
} from '../support';

const SITES = [
  'Views.for',
  'Subscriptions.match',
  'HttpSender.send',
  'RateLimits.of',
  'Fold.add',
] as const;

let hookjet: Hookjet;
let receiver: Receiver;

beforeAll(async () => {
  receiver = await startReceiver();
  hookjet = await startHookjet(
    { HOOKJET_PARTITIONS: '1', TEST_BUGS: SITES.join() },
    { nodeArgs: ['--require', join(__dirname, '../support/inject-bugs.cjs')] },
  );
});
afterAll(() => receiver.close());
afterEach(mend);

const faults = () => hookjet.metric('hookjet_faults_total', { kind: 'own_fault' });
const partition = async () => (await succeeded(hookjet.api.get('/v1/status'))).broker.partitions[0];
const at = (path: string) => ({ url: `${receiver.origin}/${path}` });
const received = (path: string) =>
  eventIds(receiver.requests.filter(({ target }) => target === `/${path}`));

function mend() {
  rmSync(join(hookjet.directory, 'bugs'), { recursive: true, force: true });
}

/** Resolves to a wait for the bug to have been reported. */
async function breakAt(site: (typeof SITES)[number], trigger: string) {
  const before = await faults();
  mkdirSync(join(hookjet.directory, 'bugs'));
  writeFileSync(join(hookjet.directory, 'bugs', site), trigger);
  return () => until(async () => (await faults()) > before);
}

test('an event that cannot be routed to one endpoint is kept whole for it, and retried', async () => {
  const ws = await hookjet.api.createWorkspace();
  await ws.createEndpoint(at('sound'));
  const unlucky = await ws.createEndpoint(at('unlucky'));
  const reported = await breakAt('Views.for', unlucky.id);
  const data = { text: 'x'.repeat(1_040_000) };
  const { id } = await ws.publish({ data });
  const outcome = async () => (await hookjet.api.get(`${ws.path}/events/${id}`)).body.outcome;
  await until(async () => (await outcome()) === 'set_aside');
  await until(async () => (await hookjet.api.list('/v1/set-aside')).length === 1);
  await reported();
  mend();
  await ws.createEndpoint(at('later'));
  await succeeded(hookjet.api.patch(`${ws.path}/endpoints/${unlucky.id}`, { event_types: ['x'] }));

  expect((await hookjet.run(['set-aside', 'retry'])).stdout).toContain('Retried 1; 0 still');
  const [request] = await receiver.waitFor(1, { where: ({ target }) => target === '/unlucky' });
  expect(request.json()).toMatchObject({ id, data });
  await until(async () => (await outcome()) === 'routed');
  await until(async () => (await ws.deliveries({ state: 'succeeded' })).length === 2);
  expect([received('sound'), received('later')]).toEqual([[id], []]);
  expect(await hookjet.api.list('/v1/set-aside')).toEqual([]);
  expect(await succeeded(hookjet.api.post('/v1/set-aside/retry'))).toEqual({ retried: 0, left: 0 });
});

test('a message that breaks fan-out holds up no other, and goes once it is retried', async () => {
  const ws = await hookjet.api.createWorkspace();
  await ws.createEndpoint(at('fanned'));
  const reported = await breakAt('Subscriptions.match', 'thing.cursed');
  const events = [];
  for (const type of ['thing.first', 'thing.cursed', 'thing.last']) {
    events.push((await ws.publish({ type })).id);
  }
  await eventually(() => expect(received('fanned').sort()).toEqual([events[0], events[2]].sort()));
  await reported();
  mend();
  await succeeded(hookjet.api.post('/v1/set-aside/retry'));
  await eventually(() => expect(received('fanned').sort()).toEqual(events.sort()));
});

test.each([
  ['HttpSender.send', false],
  ['HttpSender.send', true],
  ['RateLimits.of', false],
] as const)(
  'a throw in %s (ordered: %s) frees the pack, and spends no attempt',
  async (site, ordered) => {
    const ws = await hookjet.api.createWorkspace();
    const endpoint = await ws.createEndpoint({ ...at(`${ws.id}/broken`), ordered });
    await ws.createEndpoint(at(`${ws.id}/sound`));
    const reported = await breakAt(site, endpoint.id);
    const ids = await ws.publishMany(3);
    await until(() => received(`${ws.id}/sound`).length === 3);
    await eventually(async () =>
      expect(await partition()).toMatchObject({ open_packs: 0, queued: 3 }),
    );
    await reported();
    mend();

    await until(async () => (await ws.deliveries({ state: 'succeeded' })).length === 6);
    const arrived = received(`${ws.id}/broken`);
    expect(ordered ? arrived : arrived.sort()).toEqual(ordered ? ids : ids.sort());
    expect((await ws.deliveries()).map((each) => each.attempt_count)).toEqual(Array(6).fill(1));
  },
);

test('a bug in the projector makes the log wait, and sets no fact aside', async () => {
  const ws = await hookjet.api.createWorkspace();
  await ws.createEndpoint(at('logged'));
  const reported = await breakAt('Fold.add', 'cursed-event');
  await ws.publish({ id: 'cursed-event' });
  await until(() => received('logged').length === 1);
  await reported();
  mend();
  await ws.waitForDelivery({ state: 'succeeded' });
  expect(await hookjet.metric('hookjet_set_aside_total', { stream: 'facts' })).toBe(0);
});
