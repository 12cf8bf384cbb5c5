import pg from 'pg';
import { watchCpu } from '../rig/processes.mjs';
import { paced } from '../rig/publishers.mjs';
import { now, Traffic } from '../rig/traffic.mjs';
import { startRelay } from '../systems/hookjet.mjs';
import { describe, figure, interleave, medianOf, percentile } from './figures.mjs';
import { expectAll, touchEveryEndpoint } from './throughput.mjs';

/** At the low rate each row finds the relay asleep. An even one would keep in step with its polls. */
const LOADS = { busy: { perSecond: 200, events: 1000 }, sparse: { perSecond: 7, events: 35 } };

/** Milliseconds from each commit to its receipt. The clock starts as the COMMIT is sent. */
async function timeEach(lab, system, pool, { perSecond, events: unscaled }) {
  const events = lab.scaled(unscaled, 10);
  const traffic = new Traffic({ events, workspaces: system.workspaces });
  await expectAll(lab, traffic);
  await lab.settle();
  const cpu = watchCpu({ ...system.pids, receiver: lab.receiver.pid });
  const committedAt = new Float64Array(events);
  const transact = async (n) => {
    const client = await pool.connect();
    try {
      await client.query('begin');
      await client.query('INSERT INTO hookjet_outbox (event) VALUES ($1)', [traffic.jsonOf(n)]);
      committedAt[n] = now();
      await client.query('commit');
    } finally {
      client.release();
    }
  };
  const transactions = [];
  let failure;
  for await (const { n } of paced(events, perSecond))
    transactions.push(transact(n).catch((error) => (failure = error)));
  await Promise.all(transactions);
  if (failure) throw failure;

  const { series } = traffic;
  const { arrivals } = await lab.receiver.call('collect', { series, withArrivals: true });
  const delays = committedAt.map((at, n) => arrivals[n] - at);
  return { p50_ms: percentile(delays, 0.5), p99_ms: percentile(delays, 0.99), cpu_seconds: cpu() };
}

export async function relay(lab) {
  if (!lab.wants('hookjet')) return { figures: [], runs: {} };
  const [system] = await lab.use([{ system: 'hookjet' }]);
  await touchEveryEndpoint(lab, system);
  const pool = new pg.Pool({ connectionString: await startRelay(system, lab) });
  system.stops.push(() => pool.end());
  await timeEach(lab, system, pool, LOADS.busy);
  const runs = await interleave(lab, Object.keys(LOADS), async (name) => {
    const result = await timeEach(lab, system, pool, LOADS[name]);
    lab.say(describe(name, result));
    return result;
  });
  // The relay would go on polling through the next workload.
  await lab.stopAllBut();
  const figures = Object.keys(LOADS).flatMap((name) => [
    ...figure(`${name} p50`, medianOf(runs[name], 'p50_ms'), 'ms', { atMost: 100 }),
    ...figure(`${name} p99`, medianOf(runs[name], 'p99_ms'), 'ms'),
  ]);
  return { figures, runs };
}
