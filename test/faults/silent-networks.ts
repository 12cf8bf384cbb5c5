import { setTimeout as sleep } from 'node:timers/promises';
import type { Link } from '../support/link';
import { demand, type Fault, misses, replicas, type Scene } from './scene';

/** Too short for the apps to take Postgres for away, which would make them drop every connection. */
const POSTGRES_CUT_MS = 3000;

/** Counts the connections that swallow traffic because of `act`. */
async function swallowedBy(links: Link[], act: () => Promise<void>): Promise<number> {
  const count = (): number => links.reduce((sum, { swallowing }) => sum + swallowing, 0);
  const before = count();
  await act();
  return count() - before;
}

/** The first stream that this node leads. */
async function streamLedBy(
  { stack, partitions }: Scene,
  node: number,
): Promise<string | undefined> {
  for (let partition = 0; partition < partitions; partition++) {
    for (const kind of ['EVENTS', 'DISPATCH', 'QUEUE', 'FACTS']) {
      const stream = `HOOKJET_${kind}_${partition}`;
      if ((await stack.nats.leaderOf(stream)) === stack.nats.nodes[node]) return stream;
    }
  }
}

/** Of the nodes that lead a stream, the one with the most of the apps as its clients. */
async function busiestLeader(scene: Scene): Promise<{ node: number; stream: string }> {
  const { nats } = scene.links;
  for (const node of [...nats.keys()].sort((a, b) => nats[b].open - nats[a].open)) {
    const stream = await streamLedBy(scene, node);
    if (stream) return { node, stream };
  }
  throw new Error('No node leads a stream');
}

/** Whether every partition has its owners, and every app is ready. */
async function isWhole(scene: Scene): Promise<boolean> {
  for (const role of ['fanout', 'delivery'] as const) {
    const held = replicas(scene, role).map((app) =>
      app.metric('hookjet_partitions_held', { role }),
    );
    if ((await Promise.all(held)).reduce((a, b) => a + b) !== scene.partitions) return false;
  }
  return (await Promise.all(scene.apps.map((app) => app.isReady()))).every(Boolean);
}

export const NETWORK_FAULTS: Fault[] = [
  {
    name: 'silent-nats',
    mayRepeat: true,
    needs: 'links',
    inflict: ({ links, apps }, complain) =>
      swallowedBy(links.nats, async () => {
        for (const link of links.nats) link.cut();
        await Promise.all(
          apps
            .filter(({ role }) => role !== 'relay')
            .map((app) => demand(() => misses(app, 'nats'), `${app.role} stayed ready`, complain)),
        );
        for (const link of links.nats) link.mend();
      }),
  },
  {
    name: 'silent-postgres',
    mayRepeat: false,
    needs: 'links',
    inflict: ({ links: { postgres } }) =>
      swallowedBy(postgres, async () => {
        postgres[0].cut();
        await sleep(POSTGRES_CUT_MS);
        postgres[0].mend();
        await sleep(2 * POSTGRES_CUT_MS);
        // Now an app may lose a connection while the one by which it watches Postgres works.
        postgres[0].drop((index) => index % 2 === 0);
        await sleep(POSTGRES_CUT_MS);
      }),
  },
  {
    name: 'cut-off-leader',
    mayRepeat: true,
    harmsBroker: true,
    needs: 'links',
    async inflict(scene, complain) {
      const { nats } = scene.stack;
      const { node, stream } = await busiestLeader(scene);
      const clients = scene.links.nats[node];
      const routes = nats.routes?.of(node) ?? [];
      if (clients.open === 0) complain('the leader had no clients');
      return swallowedBy(routes, async () => {
        for (const link of routes) link.cut();
        const isReplaced = async (): Promise<boolean> =>
          (await nats.leaderOf(stream, nats.nodes[node])) !== nats.nodes[node];
        await demand(isReplaced, 'no other leader was elected', complain);
        await demand(() => clients.open === 0, 'apps stayed with the leader', complain);
        await demand(() => isWhole(scene), 'work did not go on without the leader', complain);
        for (const link of routes) link.mend();
        await nats.whole();
      });
    },
  },
];
