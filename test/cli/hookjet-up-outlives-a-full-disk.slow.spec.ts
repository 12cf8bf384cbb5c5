import { join } from 'node:path';
import { eventIds, eventually, natsRelease, startApp, startReceiver, until } from '../support';
import { createSmallDisk } from '../support/small-disk';
import { createSurroundings } from '../support/surroundings';

const data = { text: 'x'.repeat(50_000) };

async function startOnSmallDisk(release: 'current' | undefined) {
  const disk = await createSmallDisk(300_000_000);
  const up = await startApp('up', {
    ...(await createSurroundings()).env,
    HOOKJET_DATA_DIR: join(disk.path, 'data'),
    HOOKJET_PARTITIONS: '2',
    ...(release && { HOOKJET_NATS_SERVER_BIN: (await natsRelease(release)).path }),
  });
  const receiver = await startReceiver();
  const workspace = await up.api.createWorkspace();
  await workspace.createEndpoint({ url: receiver.url });
  const accepted = [(await workspace.publish({ data })).id];
  await receiver.waitFor();

  const tryToPublish = async () => {
    const { status, body } = await up.api.post('/v1/events', workspace.event({ data }));
    expect([202, 503]).toContain(status);
    return status === 202 && accepted.push(body.id);
  };
  await disk.fill();
  await until(async () => {
    await tryToPublish();
    return (await up.ops('/readyz')).body.not_ready.includes('nats');
  });
  return { disk, up, receiver, workspace, accepted, tryToPublish };
}

describe.each([undefined, 'current'] as const)('with a full disk (release: %s)', (release) => {
  it('it says that it is not ready, and works again by itself once there is room', async () => {
    const { disk, up, receiver, workspace, accepted, tryToPublish } =
      await startOnSmallDisk(release);

    disk.free();
    await until(() => tryToPublish());
    await until(() => up.isReady());
    await eventually(() =>
      expect(eventIds(receiver.requests)).toEqual(expect.arrayContaining(accepted)),
    );
    await workspace.waitForDelivery({ event_id: accepted.at(-1) ?? '', state: 'succeeded' });
    expect(await up.stop()).toBe(0);
  });

  it('it stops cleanly, and starts again with all that it accepted', async () => {
    const { disk, up, receiver, accepted, tryToPublish } = await startOnSmallDisk(release);

    expect(await up.stop()).toBe(0);
    disk.free();
    await up.start();
    await until(() => tryToPublish());
    await eventually(() =>
      expect(eventIds(receiver.requests)).toEqual(expect.arrayContaining(accepted)),
    );
    await up.stop();
  });
});
