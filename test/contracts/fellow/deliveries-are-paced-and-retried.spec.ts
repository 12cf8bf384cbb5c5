import { afterFailure, decideNextStep, shouldDisable } from '@hookjet/policy';
import { ProfileBook } from '@hookjet/profiles';
import { busiestSecond, succeeded, until } from '../support';
import { isSignedWith, NOTE, setUp } from './customer';

const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000];
const SHORT_SCHEDULE = { retry: { delays: Array(7).fill('20ms') } };

describe('at full length', () => {
  const profile = new ProfileBook().get('fellow');

  /** The attempts at an event from time `start`, when each fails at once. */
  function failingAttempts(start: number, status = 500) {
    const outcome = { errorCode: `http_${status}`, status, retryAfter: '1' } as const;
    const attempts = [{ now: start, progress: { attempt: 1, step: 0, runStartedAt: start } }];
    for (;;) {
      const next = decideNextStep({ ...attempts.at(-1), outcome, profile, random: Math.random });
      if (next.kind !== 'retry') return attempts;
      attempts.push({ now: next.progress.dueAt, progress: next.progress });
    }
  }

  test.each([302, 404, 410, 429, 500, 503])('%d gets 8 attempts in about 27 hours', (status) => {
    const times = failingAttempts(0, status).map(({ now }) => now);
    expect(times.slice(1).map((time, index) => time - times[index])).toEqual([
      5 * SECOND,
      5 * MINUTE,
      ...[0.5, 2, 5, 10, 10].map((hours) => hours * HOUR),
    ]);
    expect(times[3]).toBe(35 * MINUTE + 5 * SECOND);
  });

  test('daily events that all fail disable a webhook at the first attempt past 5 days', () => {
    const attempts = [0, 1, 2, 3, 4, 5, 6].flatMap((day) => failingAttempts(day * DAY));
    let health;
    const disabling = attempts
      .sort((a, b) => a.now - b.now)
      .find(({ now, progress }) =>
        shouldDisable((health = afterFailure(health, progress, now)), profile, now),
      );
    expect(disabling.now).toBe(5 * DAY + 5 * SECOND);
  });

  test('a receiver has 15 seconds to answer', () => {
    expect(profile).toMatchObject({ timeout: 15_000, connectTimeout: null, answerTimeout: null });
  });
});

it.concurrent('a message is tried 8 times, with one id and body, signed each time', async () => {
  const { add, publish, receiver, workspace } = await setUp(SHORT_SCHEDULE);
  const { secret } = await add();
  receiver.replyWith(500);
  await publish();

  await workspace.waitForDelivery({ state: 'dead' });
  const { requests } = receiver;
  expect(requests.map((request) => isSignedWith(secret, request))).toEqual(Array(8).fill(true));
  expect(new Set(requests.map(({ headers, text }) => headers['svix-id'] + text)).size).toBe(1);
});

it.concurrent('only a 2xx in time ends the retries, and no redirect is followed', async () => {
  const { add, publish, receiver, workspace } = await setUp({ ...SHORT_SCHEDULE, timeout: '3s' });
  await add();
  receiver.replyWith([
    { status: 308, headers: { location: '/elsewhere' } },
    410,
    { status: 429, headers: { 'retry-after': '3600' } },
    'hang',
    204,
  ]);
  await publish();

  const { attempts } = await workspace.waitForDelivery({ state: 'succeeded' });
  expect(attempts.map(({ response_status }) => response_status)).toEqual([
    308,
    410,
    429,
    null,
    204,
  ]);
  expect(receiver.requests.map(({ target }) => target)).toEqual(Array(5).fill('/hook'));
});

it.concurrent('a webhook that only fails becomes failed, until it is made active', async () => {
  const { add, publish, receiver, workspace, webhooks } = await setUp({
    retry: { delays: ['200ms', '1s'] },
    disable_after: { period: '1s' },
  });
  const { id } = await add();
  receiver.replyWith(500);
  await publish();
  await until(async () => (await webhooks.get(id)).body.webhook.status === 'failed');

  const missed = await publish();
  await workspace.waitForDelivery({ event_id: missed.id, state: 'cancelled' });
  const described = await succeeded(webhooks.update(id, { description: 'Mended' }));
  expect(described.webhook.status).toBe('failed');

  receiver.replyWith([500, 200]);
  const reactivated = await succeeded(webhooks.update(id, { status: 'active' }));
  expect(reactivated.webhook.status).toBe('active');
  const next = await publish();
  await workspace.waitForDelivery({ event_id: next.id, state: 'succeeded' });
});

it.concurrent('a success starts the period again', async () => {
  const { add, publish, receiver, workspace } = await setUp({
    ...SHORT_SCHEDULE,
    disable_after: { period: '1s' },
  });
  await add();
  for (let round = 0; round < 2; round++) {
    receiver.replyWith([500, 200]);
    await workspace.waitForDelivery({ event_id: (await publish()).id, state: 'succeeded' });
    await until(() => Date.now() > receiver.requests[0].at + 1500);
  }
  expect(receiver.requests).toHaveLength(4);
});

it.concurrent.each([
  ['one user webhook', ['user']],
  ["one key's workspace webhooks together", ['workspace', 'workspace', 'workspace']],
])('10 requests a second go to %s, and the rest are queued', async (_, scopes) => {
  const { add, admin, receiver, workspace } = await setUp();
  for (const scope of scopes) await add({ scope });
  const recipients = [{ user_id: admin.id }];
  await workspace.publishMany(30 / scopes.length, () => ({ type: NOTE, recipients }));

  expect(busiestSecond(await receiver.waitFor(30))).toBeLessThanOrEqual(10);
});

it.concurrent.each([
  ['user', false],
  ['workspace', true],
])('%s webhooks have limits of their own (from separate keys: %s)', async (scope, separate) => {
  const { add, admin, receiver, workspace, withKey } = await setUp({ rate_limit: 1 });
  const newToken = async () =>
    (await workspace.createKey({ user_id: admin.id, admin: true })).token;
  for (let n = 0; n < 3; n++)
    await add({ scope }, withKey(separate ? await newToken() : admin.token));
  await workspace.publishMany(3, () => ({ type: NOTE, recipients: [{ user_id: admin.id }] }));

  expect(busiestSecond(await receiver.waitFor(9))).toBeGreaterThan(1);
});
