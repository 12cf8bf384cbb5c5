import { DEAD_WORKSPACE } from '../rig/lab.mjs';
import { residentMegabytes, watchCpu } from '../rig/processes.mjs';
import { restBatches } from '../rig/publishers.mjs';
import { now, Traffic } from '../rig/traffic.mjs';
import { callApi } from '../systems/hookjet.mjs';
import { describe, figure, interleave, medianOf } from './figures.mjs';
import { timePaths } from './log/queries.mjs';
import { expectAll, timeRun, touchEveryEndpoint } from './throughput.mjs';

const SMALL = 100_000;
const LARGE = 1_000_000;
const HEALTHY_EVENTS = 20_000;
const WAITING = ['pending', 'delivering', 'failed'];
/** A probe is a real attempt, and on the standard schedule its retry could be half an hour off. */
export const QUICK_RETRIES = { extends: 'standard', retry: { delays: ['5s'], repeat_last: true } };
const publish = restBatches(100);

/** Median milliseconds for a page of the dead workspace's log, by each filter. */
async function timeQueries(system, middle) {
  const path = `/v1/workspaces/${DEAD_WORKSPACE}/deliveries?limit=50`;
  const first = await callApi(system, path);
  const [newest] = first.data;
  const filters = {
    newest: '',
    next_page: `&cursor=${encodeURIComponent(first.next_cursor)}`,
    endpoint_id: `&endpoint_id=${newest.endpoint_id}`,
    event_id: `&event_id=${newest.event_id}`,
    event_type: '&event_type=bench.slot3',
    common_state: '&state=pending',
    absent_state: '&state=dead',
    until: `&until=${new Date(middle).toISOString()}`,
  };
  const paths = Object.entries(filters).map(([name, filter]) => [name, path + filter]);
  return timePaths(system, Object.fromEntries(paths));
}

/** A dead endpoint's queue, which also gives the log its size. */
class Backlog {
  series = [];
  count = 0;
  since = Date.now();

  constructor(lab, system) {
    Object.assign(this, { lab, system, workspaces: [system.uids.get(DEAD_WORKSPACE)] });
  }

  async growTo(count) {
    const { lab, system, workspaces, since } = this;
    lab.say(`  queueing up to ${count} deliveries for a dead endpoint`);
    const traffic = new Traffic({
      events: count - this.count,
      workspaces: 1,
      target: { workspace: DEAD_WORKSPACE },
    });
    await expectAll(lab, traffic);
    await publish(system, traffic);
    this.publishedAt ??= Date.now();
    this.series.push(traffic.series);
    this.count = count;
    await system.log.waitFor({ workspaces, since, count, states: WAITING });
    await lab.settle(60);
  }

  async drain() {
    const { lab, system, workspaces, since, count } = this;
    lab.say('  draining');
    const cpu = watchCpu({ ...system.pids, receiver: lab.receiver.pid });
    const start = now();
    await lab.receiver.call('setMode', { revived: true });
    let duplicates = 0;
    for (const series of this.series)
      duplicates += (await lab.receiver.call('collect', { series })).duplicates;
    const seconds = ((await system.log.waitFor({ workspaces, since, count })) - start) / 1000;
    await lab.receiver.call('setMode', { revived: false });
    return { per_second: count / seconds, seconds, duplicates, cpu_seconds: cpu() };
  }
}

/** A queue only grows, so the stages come one after another; each has its own runs. */
export async function backlog(lab) {
  if (!lab.wants('hookjet')) return { figures: [], runs: {} };
  await lab.stopAllBut();
  const [system] = await lab.use([{ system: 'hookjet' }]);
  await callApi(system, '/v1/profiles/quick', QUICK_RETRIES, 'PUT');
  await callApi(
    system,
    `/v1/workspaces/${DEAD_WORKSPACE}`,
    { profile: 'quick', force: true },
    'PUT',
  );
  const shape = { events: lab.scaled(HEALTHY_EVENTS) };
  await touchEveryEndpoint(lab, system);
  await timeRun(lab, system, publish, shape);

  const runs = {};
  const stage = async (name, measure) => {
    const run = async () => {
      const result = await measure();
      lab.say(describe(name, result));
      return result;
    };
    Object.assign(runs, await interleave(lab, [name], run));
  };
  const healthy = async () => ({
    ...(await timeRun(lab, system, publish, shape)),
    memory_mb: residentMegabytes(system.pids.hookjet),
  });

  await stage('no backlog', healthy);
  const queue = new Backlog(lab, system);
  for (const [name, size] of Object.entries({ small: SMALL, large: LARGE })) {
    await queue.growTo(lab.scaled(size, size / 1000));
    await stage(`${name} backlog`, healthy);
    await system.log.analyze();
    await stage(`${name} log`, () => timeQueries(system, queue.publishedAt));
  }
  runs.drain = [await queue.drain()];
  lab.say(describe('drain', runs.drain[0]));
  await lab.stopAllBut();
  return { figures: figuresOf(runs), runs };
}

function figuresOf(runs) {
  const ratio = (name, against, field) =>
    medianOf(runs[name], field) / medianOf(runs[against], field);
  const memory = (name) => medianOf(runs[name], 'memory_mb');
  return [
    figure('memory, small backlog', memory('small backlog'), 'MB'),
    figure('memory, large backlog', memory('large backlog'), 'MB', { atMost: 512 }),
    figure('memory, large / small', ratio('large backlog', 'small backlog', 'memory_mb'), '×', {
      atMost: 1.2,
    }),
    figure(
      'other endpoints, large / small',
      ratio('large backlog', 'small backlog', 'per_second'),
      '×',
      { atLeast: 0.8 },
    ),
    figure(
      'other endpoints, large / none',
      ratio('large backlog', 'no backlog', 'per_second'),
      '×',
      { atLeast: 0.8 },
    ),
    figure('drain', medianOf(runs.drain, 'per_second'), 'deliveries/s'),
    ...Object.keys(runs['large log'][0]).map((filter) =>
      figure(`log by ${filter}, large / small`, ratio('large log', 'small log', filter), '×', {
        atMost: 2,
      }),
    ),
  ].flat();
}
