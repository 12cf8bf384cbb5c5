import { eventIds, eventually, startReceiver, startStack } from '../support';
import { publishUntilFull } from '../support/fill';

it.each([undefined, 'current'] as const)(
  'a cluster full of unread events is worked off, with no limit set (release: %s)',
  async (release) => {
    const config = { jetstream: { max_file_store: 40_000_000 } };
    const stack = await startStack(
      { HOOKJET_PARTITIONS: '2' },
      { nats: { nodes: 3, release, config } },
    );
    const { api } = await stack.startApp('api');
    const receiver = await startReceiver();
    const workspace = await api.createWorkspace();
    await workspace.createEndpoint({ url: receiver.url });
    const ids = await publishUntilFull(workspace, 50_000);
    expect(ids.length).toBeGreaterThan(550);

    await Promise.all([stack.startApp('fanout'), stack.startApp('delivery')]);
    await eventually(() => expect(new Set(eventIds(receiver.requests))).toEqual(new Set(ids)));
    expect(stack.apps.map((app) => app.output()).join('')).not.toContain('insufficient resources');
    await stack.close();
  },
);
