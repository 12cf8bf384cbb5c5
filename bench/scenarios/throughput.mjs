import { DEAD_WORKSPACE } from '../rig/lab.mjs';
import { watchCpu } from '../rig/processes.mjs';
import { connectToNats, restBatches } from '../rig/publishers.mjs';
import { now, Traffic } from '../rig/traffic.mjs';
import { describe, figure, interleave, medianOf } from './figures.mjs';

export function expectAll(lab, { series, events, copies, deliveries }, count = deliveries) {
  return lab.receiver.call('expect', { series, events, copies, count });
}

export function healthyUids(system) {
  return [...system.uids].filter(([id]) => id !== DEAD_WORKSPACE).map(([, uid]) => uid);
}

/** The clock runs from the first publish until the last delivery is both received and in the log. */
export async function timeRun(lab, system, publish, shape) {
  const traffic = new Traffic({ ...shape, workspaces: system.workspaces });
  await shape.prepare?.(system, traffic);
  await expectAll(lab, traffic);
  await lab.settle();
  const cpu = watchCpu({ ...system.pids, receiver: lab.receiver.pid });
  const since = Date.now();
  const start = now();
  await (system.send ? system.send(traffic) : publish(system, traffic));
  const publishedAt = now();
  const { lastAt, duplicates, connections } = await lab.receiver.call('collect', {
    series: traffic.series,
  });
  const loggedAt = await system.log?.waitFor({
    workspaces: healthyUids(system),
    since,
    count: traffic.deliveries,
  });
  const seconds = (time) => (time - start) / 1000;
  return {
    per_second: traffic.deliveries / seconds(loggedAt ?? lastAt),
    published_s: seconds(publishedAt),
    received_s: seconds(lastAt),
    logged_s: seconds(loggedAt ?? lastAt),
    duplicates,
    new_connections: connections,
    cpu_seconds: cpu(),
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

const otherBuild = (name) => `${name}, other build`;

function withOtherBuild(contender) {
  if (contender.system !== 'hookjet') return [contender];
  return [contender, { ...contender, name: otherBuild(contender.name), system: 'other' }];
}

/**
 * Deliveries a second for each contender, which may override the workload's `publish`, `scheme` and
 * `workspaces`, and may `prepare` each run before its clock starts.
 * `ratios` lists [contender, against, the least that meets the target]. Senders keep
 * idle connections for different times, so `connections` can have them 'open' or 'closed' at the start.
 */
export const throughput = (workload) => async (lab) => {
  const contenders = Object.entries(workload.contenders)
    .map(([name, own]) => ({ name, system: name, ...workload, ...own }))
    .flatMap(withOtherBuild)
    .filter(({ system }) => lab.wants(system));
  const systems = await lab.use(
    contenders.map((each) => ({
      ...each,
      workspaces: each.workspaces && lab.scaled(each.workspaces, 100),
    })),
  );

  const run = async (name, isWarmUp = false) => {
    if (workload.connections === 'open' && !isWarmUp) await run(name, true);
    if (workload.connections === 'closed') await lab.receiver.call('closeConnections');
    const index = contenders.findIndex((each) => each.name === name);
    const contender = contenders[index];
    const events = lab.scaled(contender.events);
    const result = await timeRun(lab, systems[index], contender.publish, { ...contender, events });
    await systems[index].log?.empty();
    if (!isWarmUp) lab.say(describe(name, result));
    return result;
  };
  const names = contenders.map(({ name }) => name);
  for (const system of systems) await touchEveryEndpoint(lab, system);
  for (const name of names) await run(name, true);
  const runs = await interleave(lab, names, run);

  const rate = (name) => medianOf(runs[name], 'per_second');
  const figures = [
    ...names.flatMap((name) => figure(name, rate(name), 'deliveries/s')),
    ...workload.ratios.flatMap(([name, against, atLeast]) =>
      figure(`${name} / ${against}`, rate(name) / rate(against), '×', { atLeast }),
    ),
    ...names.flatMap((name) =>
      figure(`${name} / other build`, rate(name) / rate(otherBuild(name)), '×'),
    ),
  ];
  if (workload.countsConsumers && systems.length > 0) {
    const { natsUrl } = systems[contenders.findLastIndex(({ system }) => system === 'hookjet')];
    figures.push(
      ...figure('consumers of idle endpoints', await queueConsumers(natsUrl), '', { atMost: 0 }),
    );
  }
  return { figures, runs };
};
