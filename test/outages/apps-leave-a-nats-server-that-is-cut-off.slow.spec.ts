import { eventIds, startReceiver, startStack, until } from '../support';
import { linkTo } from '../support/link';

it('they are not ready while they reach no other, and then go on without it', async () => {
  const stack = await startStack({ HOOKJET_PARTITIONS: '1' }, { nats: { nodes: 3, linked: true } });
  const { nats } = stack;
  await stack.migrate();
  const leader = await nats.leaderOf('KV_hookjet_leases');
  const node = nats.nodes.indexOf(leader);
  const { url, links } = await linkTo(nats.url);
  const others = links.filter((_, index) => index !== node);
  for (const link of others) link.refuse();
  const up = await stack.startApp('up', { HOOKJET_NATS_URL: url });
  const receiver = await startReceiver();
  const workspace = await up.api.createWorkspace();
  await workspace.createEndpoint({ url: receiver.url });

  for (const link of nats.routes?.of(node) ?? []) link.cut();
  await until(async () => !(await up.isReady()));
  for (const link of others) link.mend();

  // The connection on which the API takes producers' requests must move too.
  await until(() => links[node].open === 0);
  await until(() => workspace.publish({ id: 'after' }));
  await until(() => eventIds(receiver.requests).includes('after'));
  await until(() => up.isReady());
  await stack.close();
});
