import { Client } from 'pg';
import {
  type Answer,
  type Hookjet,
  startHookjet,
  startReceiver,
  succeeded,
  uniqueName,
  until,
  type Workspace,
} from '../support';
import { resubscribeSlowly } from '../support/open-change';

/** More than all the pools together. */
const FLOOD = 40;

let hookjet: Hookjet;

beforeAll(async () => {
  hookjet = await startHookjet({ HOOKJET_PARTITIONS: '1', HOOKJET_DATABASE_POOL_SIZE: '5' });
});

const many = (call: () => Promise<Answer>): Promise<number[]> =>
  Promise.all(Array.from({ length: FLOOD }, async () => (await call()).status));

const waitingForLocks = async (): Promise<number> =>
  (
    await hookjet.query(
      `select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`,
    )
  ).length;

/** Needs each pool: for changes, for loading the settings, and for the log. */
async function newCustomerIsServed(): Promise<void> {
  const [ws, receiver] = [await hookjet.api.createWorkspace(), await startReceiver()];
  await ws.createEndpoint({ url: receiver.url });
  await ws.publish();
  await receiver.waitFor(1);
  await succeeded(hookjet.api.get(`${ws.path}/deliveries`));
}

test('changes that wait for their workspace hold one connection between them', async () => {
  const [ws, receiver] = [await hookjet.api.createWorkspace(), await startReceiver()];
  const { id } = await ws.createEndpoint({ url: receiver.url });
  const admin = await ws.createMember({ admin: true });
  const commit = await resubscribeSlowly(hookjet.stack, ws, id, ['new']);
  const flood = [admin.api, hookjet.api].map((api) =>
    many(() => api.patch(`${ws.path}/endpoints/${id}`, { name: uniqueName() })),
  );

  await newCustomerIsServed();
  expect(await waitingForLocks()).toBe(1);
  await commit();
  expect(new Set((await Promise.all(flood)).flat())).toEqual(new Set([200]));
});

test("slow queries of the log take no connection from the settings, nor all of the log's", async () => {
  const ws = await hookjet.api.createWorkspace();
  const blocker = new Client(hookjet.databaseUrl);
  await blocker.connect();
  // Only a search by recipient reads this table.
  await blocker.query('begin; lock table log_recipients');
  const flood = many(() => hookjet.api.get(`${ws.path}/events?recipient=u1`));
  await until(async () => (await waitingForLocks()) >= 2);

  await newCustomerIsServed();
  await blocker.end();
  expect(new Set(await flood)).toEqual(new Set([200]));
});

async function importLarge(url: string, count: number): Promise<Workspace> {
  const ws = await hookjet.api.createWorkspace();
  const secret = `whsec_${Buffer.alloc(24, 1).toString('base64')}`;
  const endpoints = Array.from({ length: count }, (_, n) => ({
    id: `ep_${n}`,
    url: `${url}/${n}`,
    secret,
  }));
  await succeeded(hookjet.api.post('/v1/import', { workspaces: [{ id: ws.id, endpoints }] }));
  return ws;
}

test('a large workspace is read apart, and each of a flood of changes holds once it is answered', async () => {
  const receiver = await startReceiver();
  const ws = await importLarge(receiver.origin, 150);
  await ws.publish();
  await receiver.waitFor(150);

  let next = 0;
  await many(() => hookjet.api.delete(`${ws.path}/endpoints/ep_${next++}`));
  const { id } = await ws.publish();
  const second = await receiver.waitFor(150 - FLOOD, {
    where: ({ headers }) => headers['webhook-id'] === id,
  });
  expect(second.map(({ target }) => Number(target.slice(1))).sort((a, b) => a - b)).toEqual(
    Array.from({ length: 150 - FLOOD }, (_, n) => FLOOD + n),
  );
});
