import { waitUntil } from '../rig/children.mjs';
import { peakMegabytes, watchCpu } from '../rig/processes.mjs';
import { restBatches } from '../rig/publishers.mjs';
import { endpointsOf, now, SECRET } from '../rig/traffic.mjs';
import { callApi } from '../systems/hookjet.mjs';
import { QuietWorkspaces } from './fairness/quiet-workspaces.mjs';
import { describe, figure, interleave, medianOf, percentile } from './figures.mjs';
import { expectAll, timeRun, touchEveryEndpoint } from './throughput.mjs';

const EVENTS = 100_000;
const WORKSPACE = 'replaying';
const PATH = `/v1/workspaces/${WORKSPACE}`;
const LONGEST_SECONDS = 900;

/** Sends the events live to one endpoint, and then replays them to a new one beside quiet workspaces. */
async function runOnce(lab) {
  const [first] = endpointsOf(WORKSPACE, lab.origins.http);
  const system = await lab.useFresh({
    name: 'hookjet-replay',
    system: 'hookjet',
    workspaces: 50,
    customers: [{ id: WORKSPACE, endpoints: [first] }],
    env: { HOOKJET_PARTITIONS: '1' },
  });
  await touchEveryEndpoint(lab, system);
  let traffic;
  const live = await timeRun(lab, system, restBatches(100), {
    events: lab.scaled(EVENTS),
    target: { workspace: WORKSPACE, slot: 0 },
    prepare: (_, made) => (traffic = made),
  });
  const { id } = await callApi(system, `${PATH}/endpoints`, {
    url: `${first.url}/new`,
    secret: SECRET,
  });
  await lab.settle();
  await expectAll(lab, traffic);

  const quiet = new QuietWorkspaces();
  await quiet.start(lab, system, LONGEST_SECONDS);
  try {
    const cpu = watchCpu({ ...system.pids, receiver: lab.receiver.pid });
    const start = now();
    const job = await callApi(system, `${PATH}/endpoints/${id}/replays`, { since: new Date(0) });
    const { duplicates } = await lab.receiver.call('collect', { series: traffic.series });
    // A replay is completed when the log has an attempt for each delivery, as a live run ends.
    const isCompleted = async () =>
      (await callApi(system, `/v1/jobs/${job.id}`)).state === 'completed';
    await waitUntil('the end of the replay', isCompleted);
    const end = now();
    const delays = (await quiet.finishAt(end)).map(({ delay }) => delay);
    return {
      live_per_second: live.per_second,
      per_second: (1000 * traffic.deliveries) / (end - start),
      duplicates,
      quiet_p50_ms: percentile(delays, 0.5),
      quiet_p99_ms: percentile(delays, 0.99),
      peak_mb: peakMegabytes(system.pids.hookjet),
      cpu_seconds: cpu(),
    };
  } finally {
    await quiet.close();
  }
}

export async function replay(lab) {
  if (!lab.wants('hookjet')) return { figures: [], runs: {} };
  const runs = await interleave(lab, ['hookjet'], async (name) => {
    const result = await runOnce(lab);
    await lab.stopAllBut();
    lab.say(describe(name, result));
    return result;
  });
  const of = (field) => medianOf(runs.hookjet, field);
  const duplicates = Math.max(...runs.hookjet.map((run) => run.duplicates));
  const figures = [
    ...figure('live, to one endpoint', of('live_per_second'), 'deliveries/s'),
    ...figure('replay', of('per_second'), 'deliveries/s'),
    ...figure('replay / live', of('per_second') / of('live_per_second'), '×', { atLeast: 0.5 }),
    ...figure('quiet workspaces: p99', of('quiet_p99_ms'), 'ms', { atMost: 1000 }),
    ...figure('duplicates', duplicates, '', { atMost: 0 }),
  ];
  return { figures, runs };
}
