import { connectToNats, natsConnectionOptions } from '@hookjet/broker';
import { validateSettings } from '@hookjet/settings';
import { startNats } from '../support';

it('and throws nothing that no caller could catch', async () => {
  const { url } = await startNats();
  const connection = await connectToNats(
    natsConnectionOptions(validateSettings({ HOOKJET_NATS_URL: url })),
  );
  connection.publish('last');
  await connection.close();
  expect(await connection.closed()).toBeUndefined();
});
