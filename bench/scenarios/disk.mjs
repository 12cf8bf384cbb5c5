import { connectToNats, restBatches } from '../rig/publishers.mjs';
import { ENDPOINTS_PER_WORKSPACE } from '../rig/traffic.mjs';
import { figure } from './figures.mjs';
import { timeRun } from './throughput.mjs';

const DELIVERIES = 50_000;
const TARGET_BYTES = 3600;

async function streamBytes(natsUrl) {
  const nats = await connectToNats(natsUrl);
  const { storage } = await (await nats.jetstreamManager()).getAccountInfo();
  await nats.close();
  return storage;
}

/** What a delivery leaves in the streams and in the log. It does not vary, so there is one run. */
export async function disk(lab) {
  if (!lab.wants('hookjet')) return { figures: [], runs: {} };
  const [system] = await lab.use([{ system: 'hookjet' }]);
  const figures = [];
  for (const copies of [1, ENDPOINTS_PER_WORKSPACE]) {
    const events = lab.scaled(DELIVERIES / copies);
    await system.log.empty();
    const before = await streamBytes(system.natsUrl);
    await timeRun(lab, system, restBatches(100), { events, fanOut: copies > 1 });
    await lab.settle();
    const bytes = {
      NATS: (await streamBytes(system.natsUrl)) - before,
      Postgres: await system.log.bytes(),
    };
    bytes.both = bytes.NATS + bytes.Postgres;
    for (const [store, total] of Object.entries(bytes)) {
      const target = store === 'both' && copies === 1 ? { atMost: TARGET_BYTES } : {};
      const each = total / (events * copies);
      figures.push(...figure(`${store}, ${copies} an event`, each, 'bytes a delivery', target));
    }
  }
  await system.log.empty();
  return { figures, runs: {} };
}
