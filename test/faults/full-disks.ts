import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { TestServer } from '../support/server';
import type { SmallDisk } from '../support/small-disk';
import { demand, type Fault, misses, replicas } from './scene';

const FULL_MS = 5000;

const refusalsIn = ({ logFile }: TestServer): number =>
  readFileSync(logFile, 'utf8').match(/no space left on device/gi)?.length ?? 0;

/** Keeps the disk full, whatever the server deletes, and counts the writes that fail for that. */
async function whileFull(
  server: TestServer,
  disk: SmallDisk | undefined,
  meanwhile?: () => Promise<void>,
): Promise<number> {
  if (!disk) throw new Error('This server has no disk of its own');
  const before = refusalsIn(server);
  await disk.fill();
  let isOver = false;
  const keepFull = async (): Promise<void> => {
    for (; !isOver; await sleep(100)) await disk.fill();
  };
  const lasting = Promise.all([sleep(FULL_MS), meanwhile?.()]).finally(() => (isOver = true));
  await Promise.all([keepFull(), lasting]);
  disk.free();
  return refusalsIn(server) - before;
}

function underNats(node: number): Fault {
  return {
    name: `full-disk-nats-${node}`,
    mayRepeat: true,
    harmsBroker: true,
    needs: 'disks',
    async inflict({ stack: { nats }, disks }) {
      const bites = await whileFull(nats.nodes[node], disks.nats?.[node]);
      // It turns JetStream off for good, so an operator has to restart it.
      await nats.nodes[node].restart();
      await nats.whole();
      return bites;
    },
  };
}

export const DISK_FAULTS: Fault[] = [
  ...[0, 1, 2].map(underNats),
  {
    name: 'full-disk-postgres',
    mayRepeat: false,
    needs: 'disks',
    async inflict(scene, complain) {
      const { postgres } = scene.stack;
      const isNoticed = async (): Promise<boolean> =>
        (await Promise.all(replicas(scene, 'api').map((app) => misses(app, 'postgres')))).some(
          Boolean,
        );
      const bites = await whileFull(postgres, scene.disks.postgres, () =>
        demand(isNoticed, 'the workers stayed ready', complain),
      );
      // It ends if there is no room for its write-ahead log, and may be doing so just now.
      await demand(
        () => postgres.start().then(() => postgres.query('checkpoint')),
        'Postgres did not come back',
        complain,
      );
      return bites;
    },
  },
];
