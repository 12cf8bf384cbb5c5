import { connectToNats, natsConnectionOptions } from '@hookjet/broker';
import { validateSettings } from '@hookjet/settings';
import { closeLater, startNats, until } from '../support';

it('and goes on sending, though that client chose another transport for the process', async () => {
  const nats = await startNats();
  const connection = await connectToNats({
    ...natsConnectionOptions(validateSettings({ HOOKJET_NATS_URL: nats.url })),
    reconnectDelayHandler: () => 0,
  });
  const plain = await nats.connect();
  closeLater(() => Promise.all([connection.close(), plain.close()]));
  plain.subscribe('greeting', { callback: (_, message) => void message.respond('hello') });
  await plain.flush();

  await connection.reconnect();
  const reply = await until(() => connection.request('greeting'), { timeout: 10_000 });
  expect(reply.string()).toBe('hello');
});
