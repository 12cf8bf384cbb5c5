import { setTimeout as sleep } from 'node:timers/promises';
import { watchCpu } from '../rig/processes.mjs';
import { describe, figure, interleave, medianOf } from './figures.mjs';
import { touchEveryEndpoint } from './throughput.mjs';

/** Long enough to include the slowest of the regular checks. */
const SECONDS = 10;

/** With 1,000 endpoints loaded and nothing to do. */
export async function idle(lab) {
  if (!lab.wants('hookjet')) return { figures: [], runs: {} };
  const [system] = await lab.use([{ system: 'hookjet' }]);
  await touchEveryEndpoint(lab, system);
  await lab.settle();
  const runs = await interleave(lab, ['hookjet'], async (name) => {
    const read = watchCpu(system.pids);
    await sleep(SECONDS * 1000);
    const cpu = read();
    const percent = (seconds) => (100 * seconds) / SECONDS;
    const result = {
      percent: percent(cpu.hookjet + cpu.nats),
      postgres_percent: percent(cpu.postgres),
      cpu_seconds: cpu,
    };
    lab.say(describe(name, result));
    return result;
  });
  const figures = [
    ...figure('apps and broker', medianOf(runs.hookjet, 'percent'), '% of a core', { atMost: 2 }),
    ...figure('Postgres', medianOf(runs.hookjet, 'postgres_percent'), '% of a core'),
  ];
  return { figures, runs };
}
