import { join } from 'node:path';
import { completed, eventsOf, logged, readJob, suspend } from '../erasure/jobs';
import { breakAt, isIdle } from '../erasure/stops';
import { type App, eventIds, type Stack, startReceiver, startStack, until } from '../support';
import { rights, startWithdrawal, WRONG, wrongOrRight } from './withdrawals';

let stack: Stack;
let [front, worker, fanout, delivery]: App[] = [];

beforeAll(async () => {
  stack = await startStack({ HOOKJET_PARTITIONS: '1', TEST_BUGS: 'Withdrawal.perform' });
  const nodeArgs = ['--require', join(__dirname, '../support/inject-bugs.cjs')];
  await stack.migrate();
  [front, worker, fanout, delivery] = await Promise.all([
    stack.startApp('api', {}, { args: ['--no-worker'] }),
    stack.startApp('worker', {}, { nodeArgs }),
    stack.startApp('fanout'),
    stack.startApp('delivery'),
  ]);
});
afterAll(() => stack.close());

test('the answer alone holds back what is queued, packed or unread, and a killed job skips nothing', async () => {
  const { api } = front;
  const receiver = await startReceiver();
  const workspace = await api.createWorkspace({ suspended: true });
  await workspace.createEndpoint({ url: receiver.url });
  const publish = (from: number, count: number) =>
    workspace.publishMany(count, (n) => wrongOrRight(from + n));
  const queued = await publish(0, 1000);
  await logged(workspace, 1000, 'pending');
  await delivery.stop();
  const packed = await publish(1000, 10);
  await logged(workspace, 1010, 'pending');
  await fanout.stop();
  const unread = await publish(1010, 10);
  const dryRun = await api.post('/v1/withdrawals', { ...WRONG, dry_run: true });
  expect(dryRun.body).toMatchObject({ total: 505, may_find_more: true });
  const [{ acceptance }] = await stack.query(`select acceptance from log_events where id = 'e500'`);
  const mend = breakAt(worker, 'Withdrawal.perform', acceptance.replaceAll('-', ''));
  const job = await startWithdrawal(workspace, WRONG);
  await until(() => worker.metric('hookjet_faults_total', { kind: 'own_fault' }));
  await worker.kill();
  expect(await readJob(api, job)).toMatchObject({ state: 'running', total: 505, done: 200 });

  const [{ id }] = await workspace.deliveries({ event_id: 'e900' });
  expect(await workspace.delivery(id)).toMatchObject({ withdrawn: true, body: null });
  await Promise.all([fanout.start(), delivery.start(), suspend(workspace, false)]);
  await receiver.waitFor(510);
  await until(() => isIdle(api));
  expect(eventIds(receiver.requests).sort()).toEqual(
    rights([...queued, ...packed, ...unread]).sort(),
  );

  mend();
  await worker.start();
  expect(await completed(api, job)).toMatchObject({ total: 510, done: 510, received: [] });
  const withdrawn = async () =>
    (await eventsOf(workspace)).filter(({ outcome }) => outcome === 'withdrawn');
  expect(await withdrawn()).toHaveLength(510);
  await logged(workspace, 505, 'cancelled');

  await stack.query('delete from log_deliveries; delete from log_events');
  expect(await stack.run(['rebuild-log'])).toMatchObject({ code: 0 });
  expect(await withdrawn()).toHaveLength(510);
  expect(await workspace.delivery(id)).toMatchObject({ state: 'cancelled', body: null });
});
