import { Namespace } from './namespace';
import { StorageShares } from './storage-shares';

const MIB = 2 ** 20;
const [BUSY, QUIET] = [1, 2];

/** Fan-out's last report says that one workspace's backlog takes most of the store. */
function filledStore(size: number) {
  const broker = {
    namespace: new Namespace('hookjet'),
    connected: false,
    onConnected: () => undefined,
    partitionOf: () => 0,
  };
  const gauge = {
    room: { size, free: size / 10 },
    roomIn: () => undefined,
    refreshForRefusal: () => Promise.resolve(),
  };
  const shares = new StorageShares(broker, gauge);
  const report = (bytes: number) => shares.backlogs.report(0, 'packs', new Map([[BUSY, bytes]]));
  report(size / 2);
  const written: string[] = [];
  const write = (workspace: number, name: string) =>
    shares.ifRoom(workspace, () => Promise.resolve(written.push(name)));
  return { report, write, written };
}

const overShare = { reason: 'share' };

it('accepts work in its order once a newer report shows that the backlog had finished', async () => {
  const { report, write, written } = filledStore(30 * MIB);
  const first = write(BUSY, 'first');
  await write(QUIET, 'neighbour');
  report(0);
  await Promise.all([first, write(BUSY, 'second')]);
  expect(written).toEqual(['neighbour', 'first', 'second']);
});

it('refuses work while the backlog stays, and does not wait again in that run', async () => {
  const { report, write, written } = filledStore(30 * MIB);
  await expect(write(BUSY, 'first')).rejects.toMatchObject(overShare);
  const second = write(BUSY, 'second');
  setImmediate(() => report(0));
  await expect(second).rejects.toMatchObject(overShare);
  expect(written).toEqual([]);
});

it('does not wait in a store that no burst can fill', async () => {
  const { report, write } = filledStore(2048 * MIB);
  const first = write(BUSY, 'first');
  report(0);
  await expect(first).rejects.toMatchObject(overShare);
});
