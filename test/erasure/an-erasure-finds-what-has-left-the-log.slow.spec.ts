import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  type App,
  type Stack,
  startReceiver,
  startStack,
  succeeded,
  until,
  type Workspace,
} from '../support';
import { tablesHolding } from '../support/dump';
import { annOrBob, completed, erase, erasedIn, eventsOf, logged, readJob } from './jobs';

let stack: Stack;
let [front, worker]: App[] = [];

beforeAll(async () => {
  stack = await startStack({
    HOOKJET_PARTITIONS: '2',
    HOOKJET_RETENTION_INTERVAL: '200ms',
    TEST_BUGS: 'Erasure.perform',
  });
  const nodeArgs = ['--require', join(__dirname, '../support/inject-bugs.cjs')];
  await stack.migrate();
  [front, worker] = await Promise.all([
    stack.startApp('api', {}, { args: ['--no-worker'] }),
    stack.startApp('worker', {}, { nodeArgs }),
    stack.startApp('fanout'),
    stack.startApp('delivery'),
  ]);
  // Its profile keeps the streams' history for 30 days.
  await front.api.createWorkspace();
});
afterAll(() => stack.close());

const type = { name: 'thing.happened', description: 'It did.', collapse_window: '2s' };
const document = { extends: 'standard', event_types: [type] };

/** Empties their logs, and then lengthens the retention again. */
async function expire(profile: string, ...workspaces: Workspace[]): Promise<void> {
  const keepFor = (log_retention: string) =>
    succeeded(front.api.put(`/v1/profiles/${profile}?force=true`, { ...document, log_retention }));
  await keepFor('1s');
  for (const each of workspaces) await until(async () => (await eventsOf(each)).length === 0);
  await keepFor('30d');
}

const dryRun = ({ api, path }: Workspace, selection: object) =>
  succeeded(api.post(`${path}/erasures`, { ...selection, dry_run: true }));

test('with its replies, its carrier and a test, and a rebuild brings none of it back', async () => {
  const receiver = await startReceiver({
    reply: ({ text }) => ({
      body: /(gone|kept)-data/.exec(text)?.[1].concat('-reply') ?? 'echo-1',
    }),
  });
  const profile = await front.api.createProfile(document);
  const workspace = await front.api.createWorkspace({ profile });
  await workspace.createUser({ id: 'ann' });
  const endpoint = await workspace.createEndpoint({
    url: receiver.url,
    scope: 'user',
    user_id: 'ann',
  });
  const ann = (own?: string) => [{ user_id: 'ann', data: own && { own } }];
  const collapsed = { id: 'collapsed', reference: 'r', recipients: ann('gone-addition') };
  const events = [
    { id: 'gone', reference: 'r', data: { text: 'gone-data' }, recipients: ann() },
    { id: 'kept', data: { text: 'kept-data' }, recipients: ann() },
    { ...collapsed, collapse_key: 'k' },
    { id: 'carrier', collapse_key: 'k' },
  ].map((each) => workspace.event(each));
  await succeeded(front.api.post('/v1/events/batch', { events }));
  const tested = await succeeded(front.api.post(`${workspace.path}/endpoints/${endpoint.id}/test`));
  await logged(workspace, 4, 'succeeded');
  const secrets = ['gone-data', 'gone-reply', 'gone-addition', 'echo-1'];
  for (const text of secrets) expect(await tablesHolding(stack, text)).not.toEqual([]);
  const selection = { reference: 'r' };
  expect(await dryRun(workspace, selection)).toMatchObject({ total: 3, may_find_more: false });

  await expire(profile, workspace);
  expect(await dryRun(workspace, selection)).toMatchObject({ total: 0, may_find_more: true });
  const since = new Date().toISOString();
  expect(await dryRun(workspace, { since })).toMatchObject({ may_find_more: false });
  expect(await erase(workspace, { ...selection, until: '2020-01-01' })).toMatchObject({ done: 0 });
  expect(await erase(workspace, { ...selection, since: '2020-01-01' })).toMatchObject({
    total: 3,
    done: 3,
  });
  expect(await erase(workspace, { event_ids: [tested.event_id, 'gone'] })).toMatchObject({
    done: 1,
  });

  expect(await stack.run(['rebuild-log'])).toMatchObject({ code: 0 });
  expect(await erasedIn(workspace)).toEqual(
    ['carrier', 'collapsed', 'gone', tested.event_id].sort(),
  );
  expect(await tablesHolding(stack, ...secrets)).toEqual([]);
  for (const text of ['kept-data', 'kept-reply']) {
    expect(await tablesHolding(stack, text)).not.toEqual([]);
  }
});

test("the operator's search goes on after a crash, and counts each event once", async () => {
  const { api } = front;
  const profile = await api.createProfile(document);
  const all = await Promise.all([1, 2, 3, 4].map(() => api.createWorkspace({ profile })));
  const [large, ...small] = all;
  await large.publishMany(1000, annOrBob);
  for (const each of small) await each.publishMany(4, annOrBob);
  await until(async () => (await eventsOf(large)).length === 1000);
  for (const each of small) await until(async () => (await eventsOf(each)).length === 4);
  const [{ acceptance }] = await stack.query(
    `select acceptance from log_events join workspaces w on w.uid = workspace_uid
     where w.id = $1 order by 1 limit 1`,
    [small[1].id],
  );
  await expire(profile, ...all);

  const faults = () => worker.metric('hookjet_faults_total', { kind: 'own_fault' });
  expect(await faults()).toBe(0);
  const bugs = join(worker.directory, 'bugs');
  mkdirSync(bugs);
  writeFileSync(join(bugs, 'Erasure.perform'), acceptance.replaceAll('-', ''));
  const workspaces = all.slice(0, 3).map(({ id }) => id);
  const job = await succeeded(api.post('/v1/erasures', { recipient: 'ann', workspaces }));
  await until(faults);
  expect((await readJob(api, job)).state).toBe('running');
  await worker.kill();
  rmSync(bugs, { recursive: true });
  await worker.start();

  expect(await completed(api, job)).toMatchObject({ total: 504, done: 504 });
  expect(await faults()).toBe(0);
  const audited = all.map(async ({ path }) =>
    (await api.list(`${path}/audit-log`, { target_id: job.id }))
      .filter(({ action }) => action === 'events.erased')
      .map(({ details }) => details.events),
  );
  expect(await Promise.all(audited)).toEqual([[500], [2], [2], []]);
});
