import {
  eventIds,
  eventually,
  type Hookjet,
  type ReplyScript,
  startHookjet,
  startReceiver,
  succeeded,
} from '../support';

/** More than the new deliveries that a process takes on at once. */
const BACKLOG = 300;
/** More than one endpoint may keep waiting in memory. */
const LARGE_BACKLOG = 2100;
/** No attempt times out and no retry is due while a test runs, so an obstacle stays in the way. */
const PATIENT = { timeout: '2m', retry: { delays: ['1h'] }, pause_after: null };

let hookjet: Hookjet;
/** What the obstacles of earlier tests have left in the queues. */
let queuedBefore: number;

beforeAll(async () => {
  hookjet = await startHookjet({ HOOKJET_PARTITIONS: '1' });
});
beforeEach(async () => (queuedBefore = await queued()));

async function queued(): Promise<number> {
  return (await succeeded(hookjet.api.get('/v1/status'))).broker.partitions[0].queued;
}

interface Obstacle {
  reply: ReplyScript;
  profile?: object;
  fields?: object;
}

/**
 * Puts a backlog for the obstacle on the partition, then sees later events reach two healthy
 * endpoints: one that shares those events with the obstacle, and one in another workspace.
 */
async function overtake({ reply, profile, fields }: Obstacle, backlog = BACKLOG) {
  const [obstacle, healthy] = await Promise.all([startReceiver({ reply }), startReceiver()]);
  const workspace = await hookjet.api.createWorkspace({ profile: { ...PATIENT, ...profile } });
  const neighbour = await hookjet.api.createWorkspace();
  await workspace.createEndpoint({ url: obstacle.url, ...fields });
  await workspace.createEndpoint({ url: healthy.url, event_types: ['later'] });
  await neighbour.createEndpoint({ url: healthy.url });

  const ids = await workspace.publishMany(1);
  await obstacle.waitFor(1);
  ids.push(...(await workspace.publishMany(backlog - 1)));
  const later: string[] = [];
  // Each round starts when the last has arrived, so it meets the obstacle in a later state.
  for (let round = 0; round < 3; round++) {
    ids.push((await workspace.publish({ type: 'later' })).id);
    later.push(ids[ids.length - 1], (await neighbour.publish()).id);
    await healthy.waitFor(later.length);
  }
  expect(eventIds(healthy.requests).sort()).toEqual(later.sort());
  return { obstacle, workspace, ids };
}

/** What waits must leave the path that all share, or a larger backlog would fill it. */
async function expectQueued(atLeast: number): Promise<void> {
  await eventually(async () =>
    expect(await queued()).toBeGreaterThanOrEqual(queuedBefore + atLeast),
  );
}

test('one that hangs, and which gets its whole backlog when it recovers', async () => {
  const { obstacle, ids } = await overtake({ reply: 'hang' }, LARGE_BACKLOG);
  await expectQueued(ids.length - 64);
  expect(await obstacle.waitFor(64)).toHaveLength(64);

  obstacle.replyWith(200);
  obstacle.release();
  expect(eventIds(await obstacle.waitFor(ids.length)).sort()).toEqual(ids.sort());
  await eventually(async () => expect(await queued()).toBe(queuedBefore));
});

test('one that fails every attempt, whose own new event also passes its retries', async () => {
  // Near enough that the endpoint's consumer stays open and holds every retry.
  const profile = { retry: { delays: ['100s'], jitter: 0 } };
  const { obstacle, workspace, ids } = await overtake({ reply: 500, profile }, LARGE_BACKLOG);
  await obstacle.waitFor(ids.length);
  await expectQueued(ids.length);

  obstacle.replyWith(200);
  const { id } = await workspace.publish();
  await workspace.waitForDelivery({ event_id: id, state: 'succeeded' });
  expect(eventIds(obstacle.requests).sort()).toEqual([...ids, id].sort());
  await eventually(async () =>
    expect(await workspace.deliveries({ state: 'failed' })).toHaveLength(ids.length),
  );
  // The next test counts from here, and a first attempt's message goes a moment after its retry came.
  await eventually(async () => expect(await queued()).toBe(queuedBefore + ids.length));
});

test.each<[string, Obstacle]>([
  ['is slow', { reply: { delay: 1500 }, profile: { concurrency: 1 } }],
  ['is rate-limited', { reply: 200, fields: { rate_limit: 1 } }],
  [
    'is paused for failing',
    { reply: 500, profile: { concurrency: 1, pause_after: { failures: 1, probe_interval: '1h' } } },
  ],
])('one that %s', async (_way, way) => {
  const { obstacle } = await overtake(way);
  // At a request a second, it cannot have had half of its backlog before the test times out.
  await expectQueued(BACKLOG / 2);
  expect(obstacle.requests.length).toBeLessThan(BACKLOG / 2);
});

test.each<[string, Obstacle]>([
  ['is ordered and stuck on its first event', { reply: 500, fields: { ordered: true } }],
  [
    'has asked for a wait',
    { reply: { status: 429, headers: { 'Retry-After': '3600' } }, profile: { concurrency: 1 } },
  ],
])('one that %s', async (_way, way) => {
  const { obstacle, ids } = await overtake(way);
  await expectQueued(BACKLOG / 2);
  expect(eventIds(obstacle.requests)).toEqual([ids[0]]);
});
