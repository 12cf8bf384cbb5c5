import { setTimeout as sleep } from 'node:timers/promises';
import { type App, type Role, until } from '../support';
import { byWork, isAtWork } from '../support/outbox';
import { pick } from './chance';
import { DISK_FAULTS } from './full-disks';
import { demand, type Fault, replicas, type Scene } from './scene';
import { NETWORK_FAULTS } from './silent-networks';

const SERVER_DOWN_MS = 5000;
/** Long enough for the other replica to take over, so that its recovery is what is measured. */
const pastTheLease = ({ leaseMs }: Scene): Promise<void> => sleep(leaseMs * 1.6);

/** Waits until each replica holds its half of the partitions. */
export async function balanced(scene: Scene): Promise<void> {
  for (const role of ['fanout', 'delivery'] as const) {
    for (const app of replicas(scene, role)) {
      const held = (): Promise<number> => app.metric('hookjet_partitions_held', { role });
      await until(async () => (await held()) === scene.partitions / 2, {
        what: `a ${role} replica to hold half of the partitions`,
        timeout: 120_000,
        interval: 200,
      });
    }
  }
}

function killing(role: Role): Fault {
  return {
    name: `kill-${role}`,
    mayRepeat: true,
    async inflict(scene) {
      const apps = replicas(scene, role);
      // Of the API's replicas, the one that runs the worker's tasks has the most to lose.
      const projecting = await Promise.all(
        apps.map((app) => app.metric('hookjet_partitions_held', { role: 'tasks' })),
      );
      const app = apps[projecting.indexOf(1)] ?? pick(scene.seed, role, apps);
      await app.kill();
      await pastTheLease(scene);
      await app.start();
    },
  };
}

/** Harms the relay that is at work, until the other has taken over. */
function ofTheRelay(name: string, harm: (app: App) => unknown, mend: (app: App) => unknown): Fault {
  return {
    name,
    mayRepeat: false,
    needs: 'outbox',
    async inflict(scene, complain) {
      const [victim, other] = await byWork(replicas(scene, 'relay'));
      await harm(victim);
      await demand(() => isAtWork(other), 'the other relay did not take over', complain);
      await mend(victim);
    },
  };
}

async function crash(server: { kill(): Promise<void>; start(): Promise<void> }): Promise<void> {
  await server.kill();
  await sleep(SERVER_DOWN_MS);
  await server.start();
}

export const FAULTS: Fault[] = [
  { name: 'none', mayRepeat: false, inflict: async () => undefined },
  killing('api'),
  killing('fanout'),
  killing('delivery'),
  ofTheRelay(
    'kill-relay',
    (app) => app.kill(),
    (app) => app.start(),
  ),
  ofTheRelay(
    'freeze-relay',
    (app) => app.freeze(),
    (app) => app.thaw(),
  ),
  {
    name: 'kill-stream-leader',
    mayRepeat: true,
    harmsBroker: true,
    async inflict({ seed, stack, partitions }) {
      const kind = pick(seed, 'stream', ['EVENTS', 'DISPATCH', 'QUEUE']);
      const partition = pick(seed, 'partition', [...Array(partitions).keys()]);
      await crash(await stack.nats.leaderOf(`HOOKJET_${kind}_${partition}`));
    },
  },
  {
    name: 'kill-all-nats',
    mayRepeat: true,
    harmsBroker: true,
    inflict: ({ stack }) => crash(stack.nats),
  },
  { name: 'kill-postgres', mayRepeat: false, inflict: ({ stack }) => crash(stack.postgres) },
  {
    name: 'freeze-delivery',
    mayRepeat: true,
    async inflict(scene) {
      const app = pick(scene.seed, 'frozen', replicas(scene, 'delivery'));
      app.freeze();
      await pastTheLease(scene);
      app.thaw();
    },
  },
  {
    name: 'rolling-restart',
    mayRepeat: false,
    async inflict(scene) {
      for (const index of [0, 1]) {
        const roles = ['api', 'fanout', 'delivery', 'relay'] as const;
        await Promise.all(roles.map((role) => replicas(scene, role)[index]?.restart()));
        await balanced(scene);
      }
    },
  },
  ...NETWORK_FAULTS,
  ...DISK_FAULTS,
];
