import { setTimeout as sleep } from 'node:timers/promises';
import { waitUntil } from '../rig/children.mjs';
import { watchCpu } from '../rig/processes.mjs';
import { restBatches } from '../rig/publishers.mjs';
import { ENDPOINTS_PER_WORKSPACE, now, Traffic } from '../rig/traffic.mjs';
import { callApi } from '../systems/hookjet.mjs';
import { describe, figure, interleave, medianFigure, ratioFigure } from './figures.mjs';
import { inEachLayout, withBetterLayout } from './layouts.mjs';
import { setRules } from './sending-rules.mjs';
import { expectAll, healthyUids, touchEveryEndpoint, withOtherBuild } from './throughput.mjs';

/** Requests a second, for each endpoint. */
const LIMITS = { high: 1000, low: 1 };
/** Of a drain. Under the low limits it is longer, so that its start counts for little. */
const SECONDS = { high: 23, low: 40 };
const WARM_UP_EACH = 20;

async function isAllQueued(system, count) {
  // The status asks the broker about every queue, so this must not be asked too often.
  await sleep(100);
  const { partitions } = (await callApi(system, '/v1/status')).broker;
  const sum = (field) => partitions.reduce((total, each) => total + each[field], 0);
  return sum('queued') >= count && sum('open_packs') === 0;
}

/** Hookjet is suspended, and the baseline's workers are paused. */
async function build(lab, system, traffic) {
  await (system.worker?.pause() ?? callApi(system, '/v1/suspend', {}));
  await lab.settle();
  const start = now();
  await restBatches(100)(system, traffic);
  if (!system.worker) await waitUntil('the queues', () => isAllQueued(system, traffic.events));
  return (now() - start) / 1000;
}

/** One list of times for each endpoint. Events go round the endpoints. */
function byEndpoint(arrivals, endpoints) {
  const lists = Array.from({ length: endpoints }, () => []);
  arrivals.forEach((time, n) => lists[n % endpoints].push(time));
  return lists.map((times) => times.sort((a, b) => a - b));
}

/** How the receiver saw the limits kept. A drain's first request waits for no limit. */
function paceOf(lists, limit, start) {
  const idealMs = ((lists[0].length - 1) * 1000) / limit;
  const longest = (from) => Math.max(...lists.map((times) => times.at(-1) - from(times)));
  const countOver = (times) => times.filter((time, n) => time - times[n - limit] < 1000).length;
  return {
    of_limits: idealMs / longest(() => start),
    slowest_of_limit: idealMs / longest((times) => times[0]),
    over_limits: lists.reduce((sum, times) => sum + countOver(times), 0),
  };
}

/** Queues `each` deliveries for every endpoint, and drains them until they are received and logged. */
async function buildAndDrain(lab, system, each, rateLimit) {
  const endpoints = system.workspaces * ENDPOINTS_PER_WORKSPACE;
  const traffic = new Traffic({ events: each * endpoints, workspaces: system.workspaces });
  await setRules(system, { rateLimit });
  await expectAll(lab, traffic);
  const logged = await system.log.watchSuccesses(healthyUids(system));
  const builtIn = await build(lab, system, traffic);

  await lab.settle(10);
  const cpu = watchCpu({ ...system.pids, receiver: lab.receiver.pid });
  const start = now();
  await (system.worker?.resume() ?? callApi(system, '/v1/resume', {}));
  const { series, events } = traffic;
  const { arrivals, duplicates } = await lab.receiver.call('collect', {
    series,
    withArrivals: true,
  });
  const drainedIn = ((await logged(events)) - start) / 1000;
  const result = {
    per_second: events / drainedIn,
    built_per_second: events / builtIn,
    in_all_per_second: events / (builtIn + drainedIn),
    built_s: builtIn,
    drained_s: drainedIn,
    duplicates,
    ...(rateLimit === LIMITS.low && paceOf(byEndpoint(arrivals, endpoints), rateLimit, start)),
    cpu_seconds: cpu(),
  };
  await system.log.empty();
  return result;
}

export async function queued(lab) {
  const contenders = ['hookjet', 'baseline']
    .map((name) => ({ name, system: name, label: 'queued' }))
    .flatMap(withOtherBuild)
    .flatMap((contender) => inEachLayout(lab, contender))
    .filter(({ system }) => lab.wants(system));
  const started = await lab.use(contenders);
  const systems = Object.fromEntries(contenders.map(({ name }, at) => [name, started[at]]));

  // Each sender's backlog is sized by its last drain.
  const rates = {};
  const run = async (name, each, limit) => {
    const result = await buildAndDrain(lab, systems[name], each, limit);
    rates[name] = result.per_second / (systems[name].workspaces * ENDPOINTS_PER_WORKSPACE);
    return result;
  };
  for (const [name, system] of Object.entries(systems)) {
    await touchEveryEndpoint(lab, system);
    await run(name, lab.scaled(WARM_UP_EACH, 2), LIMITS.high);
  }
  const stage = (limits, rateOf) =>
    interleave(lab, Object.keys(systems), async (name) => {
      const result = await run(name, lab.scaled(SECONDS[limits] * rateOf(name), 2), LIMITS[limits]);
      lab.say(describe(`${name}, ${limits} limits`, result));
      return result;
    });
  const high = await stage('high', (name) => rates[name]);
  const low = withBetterLayout(lab, await stage('low', () => LIMITS.low), 'highest', 'of_limits');

  const named = (runs, limits) =>
    Object.entries(runs).map(([name, own]) => [`${name}, ${limits} limits`, own]);
  return {
    figures: [...speedFigures(lab, high), ...paceFigures(low)],
    runs: Object.fromEntries([...named(high, 'high'), ...named(low, 'low')]),
  };
}

/** Each phase is compared with the layout that is better at it. */
function speedFigures(lab, inLayouts) {
  const phases = { drain: 'per_second', build: 'built_per_second', both: 'in_all_per_second' };
  return Object.entries(phases).flatMap(([phase, field]) => {
    const runs = withBetterLayout(lab, inLayouts, 'highest', field);
    return [
      ...Object.entries(runs).flatMap(([name, own]) =>
        medianFigure(`${phase}: ${name}`, own, field, 'deliveries/s'),
      ),
      ...ratioFigure(`${phase}: hookjet / baseline`, runs.hookjet, runs.baseline, field, {
        atLeast: phase === 'drain' ? 1.3 : undefined,
      }),
      ...ratioFigure(
        `${phase}: hookjet / other build`,
        runs.hookjet,
        runs['hookjet, other build'],
        field,
      ),
    ];
  });
}

function paceFigures(runs) {
  return Object.entries(runs).flatMap(([name, own]) => {
    const target = (bound) => (name === 'hookjet' ? bound : {});
    const over = Math.max(...own.map((run) => run.over_limits));
    return [
      ...medianFigure(
        `${name}: drain / low limits`,
        own,
        'of_limits',
        '×',
        target({ atLeast: 0.95 }),
      ),
      ...medianFigure(`${name}: slowest endpoint, once started`, own, 'slowest_of_limit', '×'),
      ...figure(`${name}: requests over a limit`, over, '', target({ atMost: 0 })),
    ];
  });
}
