import { headers, type NatsConnection } from 'nats';
import { connectToNats, sharedHookjet, startReceiver, until } from '../support';

const hookjet = sharedHookjet();
let producer: NatsConnection;
let admin: NatsConnection;

beforeAll(async () => {
  admin = await connectToNats(hookjet.natsUrl);
  producer = await connectToNats(hookjet.natsProducerUrl);
});
afterAll(() => Promise.all([admin.close(), producer.close()]));

function withKey() {
  const result = headers();
  result.set('Authorization', `Bearer ${hookjet.operatorKey}`);
  return result;
}

it.each(['>', 'hookjet.publish', 'hookjet.facts', 'hookjet.inbox.>', '$JS.>', '$KV.>'])(
  'it may not listen to %s',
  async (subject) => {
    const messages = producer.subscribe(subject)[Symbol.asyncIterator]();
    await expect(messages.next()).rejects.toMatchObject({ code: 'PERMISSIONS_VIOLATION' });
  },
);

it.each(['$JS.API.STREAM.INFO.HOOKJET_FACTS', 'hookjet.set_aside', '_INBOX.another'])(
  'it may not write to %s',
  async (subject) => {
    await expect(producer.request(subject)).rejects.toMatchObject({
      code: 'PERMISSIONS_VIOLATION',
    });
  },
);

it('it may write to the subjects of sources', async () => {
  const messages = admin.subscribe('hookjet.sources.permitted', { max: 1 })[Symbol.asyncIterator]();
  await admin.flush();
  producer.publish('hookjet.sources.permitted', 'arrived');
  expect((await messages.next()).value.string()).toBe('arrived');
});

it("it gets its answers, and the inboxes show nothing of Hookjet's own traffic", async () => {
  const seen: string[] = [];
  const listener = producer.subscribe('_INBOX.>', {
    callback: (_error, message) => seen.push(message.string()),
  });
  const receiver = await startReceiver();
  const workspace = await hookjet.api.createWorkspace();
  await workspace.createEndpoint({ url: receiver.url });
  const event = JSON.stringify(workspace.event({ data: { card: 'private-4242' } }));
  const reply = await producer.request('hookjet.publish', event, {
    headers: withKey(),
    timeout: 30_000,
  });
  await workspace.waitForDelivery({
    event_id: reply.json<{ id: string }>().id,
    state: 'succeeded',
  });
  await listener.drain();

  expect(seen).toContain(reply.string());
  expect(seen.filter((text) => /private-4242|"stream":"HOOKJET/.test(text))).toEqual([]);
  await receiver.close();
});

it('its reply subject cannot make Hookjet write outside the inboxes', async () => {
  const { streams } = await admin.jetstreamManager();
  await streams.add({ name: 'ORDERS', subjects: ['orders'] });
  await admin.jetstream().publish('orders', 'kept');
  const workspace = await hookjet.api.createWorkspace();
  const signals: string[] = [];
  admin.subscribe('hookjet.signal.test', {
    callback: (_error, { subject }) => signals.push(subject),
  });
  await admin.flush();

  const replies = ['$JS.API.STREAM.PURGE.ORDERS', 'orders', 'hookjet.signal.test'];
  for (const reply of replies) {
    const event = JSON.stringify(workspace.event());
    producer.publish('hookjet.publish', event, { reply, headers: withKey() });
  }
  await until(async () => (await hookjet.api.list(`${workspace.path}/events`)).length === 3);

  expect((await streams.info('ORDERS')).state).toMatchObject({ messages: 1, last_seq: 1 });
  expect(signals).toEqual([]);
  expect(hookjet.output()).toContain('its reply subject must begin _INBOX');
  await streams.delete('ORDERS');
});
