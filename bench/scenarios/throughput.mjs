import { DEAD_WORKSPACE } from '../rig/lab.mjs';
import { watchCpu } from '../rig/processes.mjs';
import { connectToNats, restBatches } from '../rig/publishers.mjs';
import { now, Traffic } from '../rig/traffic.mjs';
import { describe, figure, interleave, medianFigure, ratioFigure } from './figures.mjs';
import { inEachLayout, withBetterLayout } from './layouts.mjs';

/** Long enough to include full collections of garbage, and trimming. */
const RUN_SECONDS = 20;
/** A run may be this much faster than the one that it was sized by, and still be long enough. */
const MARGIN = 1.15;

export function expectAll(lab, traffic, count = traffic.deliveries) {
  const { series, events, copies, failsEvery } = traffic;
  return lab.receiver.call('expect', { series, events, copies, count, failsEvery });
}

export function healthyUids(system) {
  return [...system.uids].filter(([id]) => id !== DEAD_WORKSPACE).map(([, uid]) => uid);
}

/** The clock runs from the first publish until the last delivery is both received and in the log. */
export async function timeRun(lab, system, publish, shape) {
  const traffic = new Traffic({ ...shape, workspaces: system.workspaces });
  await shape.prepare?.(system, traffic);
  await expectAll(lab, traffic);
  const logged = await system.log?.watchSuccesses(healthyUids(system));
  await lab.settle();
  const cpu = watchCpu({ ...system.pids, receiver: lab.receiver.pid });
  const start = now();
  await (system.send ? system.send(traffic) : publish(system, traffic));
  const publishedAt = now();
  const { lastAt, duplicates, connections } = await lab.receiver.call('collect', {
    series: traffic.series,
  });
  const loggedAt = await logged?.(traffic.deliveries);
  const seconds = (time) => (time - start) / 1000;
  return {
    per_second: traffic.deliveries / seconds(loggedAt ?? lastAt),
    published_s: seconds(publishedAt),
    received_s: seconds(lastAt),
    logged_s: seconds(loggedAt ?? lastAt),
    duplicates,
    new_connections: connections,
    deliveries: traffic.deliveries,
    cpu_seconds: cpu(),
  };
}

/** Of the sender's apps and servers together, in microseconds. */
function cpuPerDelivery({ cpu_seconds: cpu, deliveries }) {
  const own = Object.values({ ...cpu, receiver: 0, load: 0 });
  return (1e6 * own.reduce((sum, each) => sum + each)) / deliveries;
}

/** Two runs as one. */
function joined(first, second) {
  const added = (a, b) =>
    Object.fromEntries(
      Object.entries(a).map(([field, value]) => [
        field,
        typeof value === 'object' ? added(value, b[field]) : value + b[field],
      ]),
    );
  const sum = added(first, second);
  return { ...sum, per_second: sum.deliveries / sum.logged_s };
}

/** Warms a contender up, and gives a function for one run that lasts `RUN_SECONDS`, as scaled. */
async function runnerOf(lab, system, contender) {
  const seconds = RUN_SECONDS * lab.options.scale;
  const few = lab.scaled(contender.events);
  const send = async (events) => {
    if (contender.connections === 'closed') await lab.receiver.call('closeConnections');
    const result = await timeRun(lab, system, contender.publish, { ...contender, events });
    await system.log?.empty();
    return result;
  };

  if (contender.connections === 'closed') {
    await send(few);
    // One long run would soon be on open connections, so this one is made of cold starts.
    return async () => {
      let result = await send(few);
      while (result.logged_s < seconds) result = joined(result, await send(few));
      return result;
    };
  }

  let events = Math.ceil(few / 2);
  const sendAndResize = async () => {
    const result = await send(events);
    events = Math.ceil((events * seconds * MARGIN) / result.received_s);
    return result;
  };
  // The first half of the warm-up is too slow to size a run by.
  await send(events);
  await sendAndResize();
  return async () => {
    for (;;) {
      if (contender.connections === 'open') await send(Math.ceil(few / 2));
      const result = await sendAndResize();
      // Whoever scales a run down is in a hurry.
      if (result.logged_s >= seconds || lab.options.scale < 1) return result;
      lab.say(`  ${contender.name} was done in ${result.logged_s.toFixed(1)} s, and goes again`);
    }
  };
}

/** One event to every endpoint, so that no run pays for first use. */
export async function touchEveryEndpoint(lab, system) {
  system.touched ??= await timeRun(lab, system, restBatches(100), {
    events: system.workspaces,
    fanOut: true,
  });
}

/** Counted by the broker itself. */
async function queueConsumers(natsUrl) {
  const nats = await connectToNats(natsUrl);
  let count = 0;
  for await (const { config, state } of (await nats.jetstreamManager()).streams.list()) {
    if (config.name.includes('QUEUE')) count += state.consumer_count;
  }
  await nats.close();
  return count;
}

function cpuFigures(runs, atMost) {
  const field = 'cpu_us_per_delivery';
  return [
    ...Object.entries(runs).flatMap(([name, own]) =>
      medianFigure(`${name}: CPU a delivery`, own, field, 'µs'),
    ),
    ...ratioFigure('hookjet / baseline CPU', runs.hookjet, runs.baseline, field, { atMost }),
  ];
}

const otherBuild = (name) => `${name}, other build`;

export function withOtherBuild(contender) {
  if (contender.system !== 'hookjet') return [contender];
  return [contender, { ...contender, name: otherBuild(contender.name), system: 'other' }];
}

/**
 * Deliveries a second for each contender, which may override the workload's `publish`, `scheme` and
 * `workspaces`, and may `prepare` each run before its clock starts.
 * `events` is the size of the warm-up. `cpuAtMost` is a target for Hookjet's CPU against the baseline's.
 * `ratios` lists [contender, against, the least that meets the target]. Senders keep
 * idle connections for different times, so `connections` can have them 'open' or 'closed' at the start.
 */
export const throughput = (workload) => async (lab) => {
  const contenders = Object.entries(workload.contenders)
    .map(([name, own]) => ({ name, system: name, ...workload, ...own }))
    .flatMap(withOtherBuild)
    .flatMap((contender) => inEachLayout(lab, contender))
    .filter(({ system }) => lab.wants(system));
  const systems = await lab.use(
    contenders.map((each) => ({
      ...each,
      workspaces: each.workspaces && lab.scaled(each.workspaces, 100),
    })),
  );

  const runners = {};
  for (const system of systems) await touchEveryEndpoint(lab, system);
  for (const [index, contender] of contenders.entries()) {
    runners[contender.name] = await runnerOf(lab, systems[index], contender);
  }
  const measured = await interleave(lab, Object.keys(runners), async (name) => {
    const run = await runners[name]();
    const result = { ...run, cpu_us_per_delivery: cpuPerDelivery(run) };
    lab.say(describe(name, result));
    return result;
  });
  const runs = withBetterLayout(lab, measured, 'highest', 'per_second');

  const names = Object.keys(runs);
  const ratio = (measure, name, against, target) =>
    ratioFigure(measure, runs[name], runs[against], 'per_second', target);
  const figures = [
    ...names.flatMap((name) => medianFigure(name, runs[name], 'per_second', 'deliveries/s')),
    ...workload.ratios.flatMap(([name, against, atLeast]) =>
      ratio(`${name} / ${against}`, name, against, { atLeast }),
    ),
    ...names.flatMap((name) => ratio(`${name} / other build`, name, otherBuild(name))),
  ];
  if (workload.cpuAtMost) figures.push(...cpuFigures(runs, workload.cpuAtMost));
  if (workload.countsConsumers && systems.length > 0) {
    const { natsUrl } = systems[contenders.findLastIndex(({ system }) => system === 'hookjet')];
    figures.push(
      ...figure('consumers of idle endpoints', await queueConsumers(natsUrl), '', { atMost: 0 }),
    );
  }
  return { figures, runs };
};
