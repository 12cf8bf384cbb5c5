// Measures how long a healthy endpoint waits in a clean handover, while its neighbour hangs.
import { setTimeout as sleep } from 'node:timers/promises';
import { closeEverything, eventIds, startReceiver, startStack, until } from '../support';

const HANDOVERS = 5;
const PUBLISH_EVERY_MS = 20;
const PROMISED_MS = { 1: 2000, 3: 5000 };

async function measure(nodes: 1 | 3) {
  const stack = await startStack({ HOOKJET_PARTITIONS: '1' }, { nats: { nodes } });
  await stack.migrate();
  const [{ api }, , ...replicas] = await Promise.all(
    (['api', 'fanout', 'delivery', 'delivery'] as const).map((role) => stack.startApp(role)),
  );
  const [healthy, hanging] = await Promise.all([startReceiver(), startReceiver({ reply: 'hang' })]);
  const workspace = await api.createWorkspace({ profile: { retry: { delays: ['1h'] } } });
  await workspace.createEndpoint({ url: healthy.url });
  await workspace.createEndpoint({ url: hanging.url });

  const publishedAt = new Map<string, number>();
  let isOver = false;
  const publishing = (async () => {
    for (; !isOver; await sleep(PUBLISH_EVERY_MS)) {
      const now = Date.now();
      publishedAt.set((await workspace.publish()).id, now);
    }
  })();

  const stops: number[] = [];
  for (let left = HANDOVERS; left > 0; left--) {
    const owner = await until(async () => {
      for (const app of replicas) if ((await app.metric('hookjet_attempts_open')) > 10) return app;
    });
    stops.push(Date.now());
    await owner.stop();
    const heir = replicas.find((app) => app !== owner);
    await until(() => heir.metric('hookjet_partitions_held'), { what: 'the lease to move' });
    await owner.start();
    // The restart may cause a rebalance, which is measured with the handover before it.
    await sleep(7000);
  }
  isOver = true;
  await publishing;
  await until(() => new Set(eventIds(healthy.requests)).size === publishedAt.size);

  const waits = stops.map((from, n) =>
    healthy.requests.reduce((longest, { at, headers }) => {
      const published = publishedAt.get(headers['webhook-id']);
      return at >= from && !(at >= stops[n + 1]) ? Math.max(longest, at - published) : longest;
    }, 0),
  );
  const duplicates = [healthy, hanging]
    .map(({ requests }) => requests.length - new Set(eventIds(requests)).size)
    .reduce((sum, each) => sum + each);
  await stack.close();
  if (duplicates > 0 || Math.max(...waits) >= PROMISED_MS[nodes]) process.exitCode = 1;
  return { 'NATS servers': nodes, 'longest waits, ms': waits.join(' '), duplicates };
}

async function main(): Promise<void> {
  try {
    console.table([await measure(1), await measure(3)]);
  } finally {
    await closeEverything();
  }
}

void main();
