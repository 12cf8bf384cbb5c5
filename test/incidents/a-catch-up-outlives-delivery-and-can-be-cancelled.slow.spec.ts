import { startReceiver, startStack, succeeded, until } from '../support';

test('what was asked for while delivery was down goes when it is back, unless it was cancelled', async () => {
  const stack = await startStack({ HOOKJET_PARTITIONS: '1' });
  await stack.migrate();
  const [{ api }, worker, delivery] = await Promise.all([
    stack.startApp('api', {}, { args: ['--no-worker'] }),
    stack.startApp('worker'),
    stack.startApp('delivery'),
    stack.startApp('fanout'),
  ]);
  const receiver = await startReceiver({ reply: 500 });
  const ws = await api.createWorkspace({
    profile: { retry: { delays: ['1h'] }, pause_after: null },
  });
  const { id } = await ws.createEndpoint({ url: receiver.url });
  // More than one batch of the job.
  await ws.publishMany(620, (n) => ({ type: n < 20 ? 'left.waiting' : 'asked.for' }));
  const failed = () => ws.deliveries({ state: 'failed' });
  await until(async () => (await failed()).length === 620);
  await Promise.all([delivery.stop(), worker.stop()]);
  receiver.replyWith(200);

  const route = `${ws.path}/endpoints/${id}/retry-waiting`;
  const cancelled = await succeeded(api.post(route));
  await succeeded(api.post(`/v1/jobs/${cancelled.id}/cancel`));
  const job = await succeeded(api.post(route, { event_types: ['asked.for'] }));
  await worker.start();
  await until(async () => !(await stack.query('select from jobs where cursor is not null')).length);
  expect((await api.get(`/v1/jobs/${job.id}`)).body).toMatchObject({ total: 600, done: 600 });
  const notDue = (await failed()).filter((each) => Date.parse(each.next_attempt_at) > Date.now());
  expect(notDue).toHaveLength(20);

  await delivery.start();
  await until(async () => (await ws.counts()).succeeded >= 600);
  expect(await failed()).toEqual(notDue);
  expect(receiver.requests).toHaveLength(620 + 600);
});
