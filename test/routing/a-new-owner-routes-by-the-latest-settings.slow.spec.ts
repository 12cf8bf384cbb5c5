import { eventIds, startReceiver, startStack, until } from '../support';
import { resubscribeSlowly } from '../support/open-change';

test('though it has the old ones in memory, and the last owner read the marker', async () => {
  const stack = await startStack({ HOOKJET_PARTITIONS: '1', HOOKJET_LEASE_TTL: '2s' });
  await stack.migrate();
  const [{ api }, first] = await Promise.all([
    stack.startApp('api'),
    stack.startApp('fanout'),
    stack.startApp('delivery'),
  ]);
  const [receiver, witness] = await Promise.all([startReceiver(), startReceiver()]);
  const [workspace, neighbour] = await Promise.all([api.createWorkspace(), api.createWorkspace()]);
  const endpoint = await workspace.createEndpoint({ url: receiver.url, event_types: ['old'] });
  await neighbour.createEndpoint({ url: witness.url });
  const readSoFar = async () => {
    const { id } = await neighbour.publish();
    await until(() => eventIds(witness.requests).includes(id));
  };
  await workspace.publish({ id: 'before', type: 'old' });
  await receiver.waitFor(1);

  first.freeze();
  const second = await stack.startApp('fanout');
  await readSoFar();
  const commit = await resubscribeSlowly(stack, workspace, endpoint.id, ['new']);
  await readSoFar();
  await second.stop();
  first.thaw();
  await until(() => first.output().includes('lost a lease'));

  await workspace.publish({ id: 'unwanted', type: 'old' });
  await workspace.publish({ id: 'wanted', type: 'new' });
  await readSoFar();
  await commit();
  await until(() => eventIds(receiver.requests).includes('wanted'));
  expect(eventIds(receiver.requests)).not.toContain('unwanted');
});
