import { connectToNats, natsConnectionOptions } from '@hookjet/broker';
import { validateSettings } from '@hookjet/settings';
import { closeLater, startNats, until } from '../support';
import { linkTo } from '../support/link';

it.each([
  { way: 'the first was up at the start', wasDown: false, before: [1, 0], after: [0, 1] },
  { way: 'the first was down at the start', wasDown: true, before: [0, 1], after: [1, 0] },
])('of two that are named, when $way', async ({ wasDown, before, after }) => {
  const nats = await startNats();
  const { url, links } = await linkTo([nats.url, nats.url].join());
  const options = natsConnectionOptions(validateSettings({ HOOKJET_NATS_URL: url }));
  const open = (): number[] => links.map((link) => link.open);
  if (wasDown) links[0].refuse();
  // With a wait, the client would pass over a server that it had only just connected to.
  const connection = await connectToNats({
    ...options,
    noRandomize: true,
    reconnectDelayHandler: () => 0,
  });
  closeLater(() => connection.close());
  expect(open()).toEqual(before);

  links[0].mend();
  await connection.reconnect();
  await until(() => open().join() === after.join());
});
