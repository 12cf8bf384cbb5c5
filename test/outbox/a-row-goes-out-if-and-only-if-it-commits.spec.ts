import { type App, eventually, sharedHookjet, succeeded, until } from '../support';
import { sampleData } from '../support/json-samples';
import { createOutbox, INSERT, type TestOutbox } from '../support/outbox';
import { createCustomer, numbers } from './customer';

const hookjet = sharedHookjet();
let outbox: TestOutbox;
let relay: App;

beforeAll(async () => {
  outbox = await createOutbox(hookjet.databaseUrl);
  relay = await outbox.startRelay(hookjet, {
    HOOKJET_KEY: (await hookjet.api.createProducerKey()).token,
  });
});

afterEach(() => outbox.query('delete from hookjet_outbox'));

test('a late commit is sent, and a rollback never', async () => {
  const { event, upTo } = await createCustomer(hookjet.api);
  const [late, undone] = [await outbox.begin(), await outbox.begin()];
  await late.query(INSERT, [event(1)]);
  await undone.query(INSERT, [event(2)]);
  await outbox.insert(event(3));
  expect(await upTo(3)).toEqual([3]);

  await undone.query('rollback');
  await late.query('commit');
  await outbox.insert(event(4));
  expect(await upTo(4)).toEqual([3, 1, 4]);
  await outbox.emptied();
});

test('data arrives byte for byte', async () => {
  const { workspace, receiver } = await createCustomer(hookjet.api);
  const data = sampleData();
  const producer = await outbox.begin();
  for (const each of data) {
    const text = `{"workspace": "${workspace.id}", "type": "thing.happened", "data": ${each}}`;
    await producer.query(INSERT, [text]);
  }
  await producer.query('commit');

  const requests = await receiver.waitFor(data.length);
  expect(data.filter((each, index) => !requests[index].body.includes(each))).toEqual([]);
});

test('a row that can never be accepted becomes a refusal, and blocks nothing', async () => {
  const { workspace, event, upTo } = await createCustomer(hookjet.api);
  await outbox.insert(
    '',
    'null',
    '{"workspace": "\\u0000"}',
    workspace.event({ data: 7 }),
    event(1),
  );

  expect(await upTo(1)).toEqual([1]);
  await outbox.emptied();
  const refusals = await until(async () => {
    const found = await hookjet.api.list('/v1/refusals', { workspace: workspace.id });
    return found.length > 0 && found;
  });
  expect(refusals).toMatchObject([{ code: 'VALIDATION_ERROR' }]);
});

test('a workspace over its limit waits in order, however many rows, while another goes on', async () => {
  const limited = await createCustomer(hookjet.api, { ingest_limit: 1 });
  const other = await createCustomer(hookjet.api);
  // Several batches, in a spelling that hides the workspace from anything but a JSON parser.
  const spelt = (n: number): string =>
    JSON.stringify(limited.event(n, { nul: '\0' })).replace('workspace', 'w\\u006frkspace');
  await outbox.insert(...numbers(3000).map(spelt), other.event(1));

  expect(await other.upTo(1)).toEqual([1]);
  await eventually(async () => {
    expect(await relay.metric('hookjet_relay_lag_rows')).toBeGreaterThan(2500);
    expect(await relay.metric('hookjet_relay_lag_seconds')).toBeGreaterThan(0);
  });
  expect(await relay.isReady()).toBe(true);

  await outbox.query(
    `delete from hookjet_outbox where id > (select min(id) + 40 from hookjet_outbox)`,
  );
  await succeeded(hookjet.api.patch(limited.workspace.path, { ingest_limit: null }));
  await outbox.insert(limited.event(3000));
  const arrived = await limited.upTo(3000);
  expect(arrived.length).toBeGreaterThan(41);
  expect(arrived).toEqual([...numbers(arrived.length - 1), 3000]);
  await eventually(async () => expect(await relay.metric('hookjet_relay_lag_rows')).toBe(0));
});

test('a row too large to be read stays, marked, and blocks nothing', async () => {
  const { event, upTo } = await createCustomer(hookjet.api);
  await outbox.query(`insert into hookjet_outbox (event) values (repeat('secret', 6000000))`);
  await outbox.insert(event(1));

  expect(await upTo(1)).toEqual([1]);
  const [row] = await outbox.query(`select key, cause from hookjet_outbox where queue = 'stuck'`);
  expect(row.cause).toMatch(/^PAYLOAD_TOO_LARGE/);
  await eventually(async () => {
    expect(await relay.metric('hookjet_relay_stuck_rows')).toBe(1);
    expect(await relay.metric('hookjet_relay_lag_rows')).toBe(0);
    expect(relay.logs()).toContainEqual(expect.objectContaining({ level: 'error', ...row }));
  });
  expect(relay.output()).not.toContain('secret');

  await outbox.query('update hookjet_outbox set event = $1, retry_at = now()', [event(2)]);
  expect(await upTo(2)).toEqual([1, 2]);
});
