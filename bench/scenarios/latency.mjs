import { watchCpu } from '../rig/processes.mjs';
import { restPaced } from '../rig/publishers.mjs';
import { FAILING_SLOT, HANGING_SLOT, Traffic } from '../rig/traffic.mjs';
import {
  describe,
  figure,
  interleave,
  medianFigure,
  medianOf,
  percentile,
  ratioFigure,
} from './figures.mjs';
import { inEachLayout, withBetterLayout } from './layouts.mjs';
import { expectAll, healthyUids, touchEveryEndpoint } from './throughput.mjs';

const EVENTS_PER_SECOND = 500;
const EVENTS = 2000;
/** Of `latency`: long enough to meet what happens only now and then. */
const RUN_SECONDS = 60;

/** Milliseconds from publish to receipt, at the endpoints that are healthy. */
async function timeEach(lab, system, { faulty = false, events = lab.scaled(EVENTS, 1000) } = {}) {
  const traffic = new Traffic({ events, workspaces: system.workspaces });
  const isHealthy = (n) => !faulty || ![HANGING_SLOT, FAILING_SLOT].includes(traffic.slotOf(n));
  const healthy = Array.from({ length: events }, (_, n) => n).filter(isHealthy);
  await expectAll(lab, traffic, healthy.length);
  if (!faulty) await lab.settle();

  const cpu = watchCpu({ ...system.pids, receiver: lab.receiver.pid });
  const since = Date.now();
  const sentAt = await restPaced(system, traffic, EVENTS_PER_SECOND);
  const { arrivals } = await lab.receiver.call('collect', {
    series: traffic.series,
    withArrivals: true,
  });
  await system.log.waitFor({ workspaces: healthyUids(system), since, count: healthy.length });
  const delays = healthy.map((n) => arrivals[n] - sentAt[n]);
  return { p50_ms: percentile(delays, 0.5), p99_ms: percentile(delays, 0.99), cpu_seconds: cpu() };
}

function reporting(lab, run) {
  return async (name) => {
    const result = await run(name);
    lab.say(describe(name, result));
    return result;
  };
}

async function warmUp(lab, system) {
  await touchEveryEndpoint(lab, system);
  await timeEach(lab, system, { events: lab.scaled(2 * EVENTS, 1000) });
}

function percentiles(runs) {
  return Object.keys(runs).flatMap((name) =>
    ['p50', 'p99'].flatMap((which) =>
      medianFigure(`${name} ${which}`, runs[name], `${which}_ms`, 'ms'),
    ),
  );
}

export async function latency(lab) {
  const contenders = ['hookjet', 'other', 'baseline']
    .filter((name) => lab.wants(name))
    .flatMap((name) => inEachLayout(lab, { name, system: name }));
  const names = contenders.map(({ name }) => name);
  const systems = await lab.use(contenders);
  for (const system of systems) await warmUp(lab, system);
  const events = lab.scaled(RUN_SECONDS * EVENTS_PER_SECOND, 1000);
  const measured = await interleave(
    lab,
    names,
    reporting(lab, (name) => timeEach(lab, systems[names.indexOf(name)], { events })),
  );
  const runs = withBetterLayout(lab, measured, 'lowest', 'p99_ms');

  const ratios = Object.entries({ p50: 1, p99: 0.5 }).flatMap(([which, atMost]) =>
    ratioFigure(`hookjet / baseline ${which}`, runs.hookjet, runs.baseline, `${which}_ms`, {
      atMost,
    }),
  );
  const worst = Object.entries(runs).flatMap(([name, own]) => {
    const p99 = Math.max(...own.map((run) => run.p99_ms));
    return figure(`${name} p99, worst run`, p99, 'ms', name === 'hookjet' ? { atMost: 250 } : {});
  });
  return { figures: [...percentiles(runs), ...worst, ...ratios], runs };
}

/** The quiet runs come first, not in turn: open attempts and retries would spill into them. */
export async function noisyNeighbours(lab) {
  if (!lab.wants('hookjet')) return { figures: [], runs: {} };
  const [system] = await lab.use([{ system: 'hookjet' }]);
  await warmUp(lab, system);
  const quiet = await interleave(
    lab,
    ['quiet'],
    reporting(lab, () => timeEach(lab, system)),
  );
  await lab.receiver.call('setMode', { faulty: true });
  const noisy = await interleave(
    lab,
    ['noisy'],
    reporting(lab, () => timeEach(lab, system, { faulty: true })),
  );
  await lab.receiver.call('setMode', { faulty: false });
  await lab.stopAllBut();

  const runs = { ...quiet, ...noisy };
  const ratio = medianOf(runs.noisy, 'p99_ms') / medianOf(runs.quiet, 'p99_ms');
  return {
    figures: [...percentiles(runs), ...figure('noisy / quiet p99', ratio, '×', { atMost: 2 })],
    runs,
  };
}
