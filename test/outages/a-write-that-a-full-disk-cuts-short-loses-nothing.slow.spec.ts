import { join } from 'node:path';
import { Namespace } from '@hookjet/broker';
import { eventIds, eventually, startApp, startNats, startReceiver, until } from '../support';
import { connectBroker, startBroker } from '../support/broker';
import { createDatabase } from '../support/postgres';
import { sharedHookjet } from '../support/shared';
import { createSmallDisk } from '../support/small-disk';
import { createSurroundings } from '../support/surroundings';

const { name, subject } = new Namespace('hookjet').events(0);
const message = Buffer.alloc(1_000_000);
/** So the next one is the first of a new file. */
const IN_A_FILE = 8;

/** EVENTS has a whole file, and the disk has room for a part of the next message. */
async function startNearlyFull() {
  const disk = await createSmallDisk(30_000_000);
  const config = { jetstream: { max_file_store: 1_000_000_000 } };
  const nats = await startNats({ disks: [disk], config });
  const { broker } = await connectBroker(nats);
  const { broker: other } = await connectBroker(nats);
  for (let count = 0; count < IN_A_FILE; count++) await broker.publish(subject, message);
  await disk.fill();
  disk.free(100_000);
  return { disk, nats, broker, other };
}

describe('when a full disk makes nats-server number a stream from 1 again', () => {
  it('no process writes until it is restarted, not even a new one', async () => {
    const { disk, nats, broker, other } = await startNearlyFull();
    await expect(broker.publish(subject, message)).rejects.toThrow('no space left');
    disk.free();

    await expect(broker.publish(subject, message)).rejects.toThrow();
    await until(() => other.needsRestart);
    const { broker: late } = startBroker(nats);
    await until(() => late.needsRestart);
    expect([broker, other, late].map(({ working }) => working)).toEqual([false, false, false]);

    await nats.restart();
    await until(() => broker.working && other.working && late.working);
    expect(await late.publish(subject, message)).toMatchObject({ seq: IN_A_FILE + 1 });
    expect(await broker.stateOf(name)).toMatchObject({ first_seq: 1, last_seq: IN_A_FILE + 1 });
  });

  it('a process that nobody has told does not take its write for stored, and tells later ones', async () => {
    const { disk, nats, broker } = await startNearlyFull();
    const plain = await nats.connect();
    await expect(plain.jetstream().publish(subject, message)).rejects.toThrow();
    await plain.close();
    await until(async () => (await broker.stateOf(name)).last_seq === 0);

    await expect(broker.publish(subject, Buffer.from('fits'))).rejects.toMatchObject({
      certain: false,
    });
    expect(broker.working).toBe(false);

    // With that message in it the stream looks sound, and the disk is as full as before.
    const { broker: late } = startBroker(nats);
    await until(() => late.needsRestart);
    disk.free();
    await nats.restart();
    await until(() => broker.working && late.working);
    expect(await late.publish(subject, message)).toMatchObject({ seq: IN_A_FILE + 1 });
  });

  it('`up` restarts its own, and delivers what it had accepted', async () => {
    const disk = await createSmallDisk(100_000_000);
    const up = await startApp('up', {
      ...(await createSurroundings()).env,
      HOOKJET_DATABASE_URL: await createDatabase(sharedHookjet().databaseUrl),
      HOOKJET_DATA_DIR: join(disk.path, 'data'),
      HOOKJET_PARTITIONS: '1',
    });
    const receiver = await startReceiver();
    const workspace = await up.api.createWorkspace();
    await workspace.createEndpoint({ url: receiver.url });
    const before = await workspace.publish();
    await workspace.waitForDelivery({ state: 'succeeded' });

    // There is room for the event, and for half of its pack in DISPATCH, which is empty.
    await disk.fill();
    disk.free(300_000);
    const cutShort = await workspace.publish({ data: { text: 'x'.repeat(200_000) } });
    await until(() => up.output().includes('lost its place'));
    expect((await up.ops('/readyz')).body.not_ready).toContain('nats');

    disk.free();
    await until(() => up.isReady());
    const after = await workspace.publish();
    await eventually(() =>
      expect(new Set(eventIds(receiver.requests))).toEqual(
        new Set([before.id, cutShort.id, after.id]),
      ),
    );
    expect(await up.stop()).toBe(0);
  });
});

it('a stream that was made anew is not taken for one of those', async () => {
  const { broker } = await connectBroker(await startNats());
  await broker.publish(subject, message);
  await broker.publish(subject, message);
  const { streams } = broker.manager;
  const { config } = await streams.info(name);
  await streams.delete(name);
  await streams.add(config);

  expect(await broker.publish(subject, message)).toMatchObject({ seq: 1 });
  expect(broker.working).toBe(true);
});
