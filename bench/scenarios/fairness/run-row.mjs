import { setTimeout as sleep } from 'node:timers/promises';
import { startChild, waitUntil } from '../../rig/children.mjs';
import { isRunning, peakMegabytes, watchCpu } from '../../rig/processes.mjs';
import { restPaced } from '../../rig/publishers.mjs';
import { now, Traffic } from '../../rig/traffic.mjs';
import { percentile } from '../figures.mjs';
import { touchEveryEndpoint } from '../throughput.mjs';
import { QuietWorkspaces } from './quiet-workspaces.mjs';

const QUIET_WORKSPACES = 50;
const SECONDS = 20;
const LEAD_IN_SECONDS = 60;
/** The baseline takes minutes to queue a million jobs. */
const PRELOAD_MS = 600_000;
const SAMPLE_INTERVAL_MS = 500;
/** Lost leases are counted in the log, and a stop must not wait for attempts that hang. */
const ENV = { HOOKJET_PARTITIONS: '1', HOOKJET_LOG_LEVEL: 'info', HOOKJET_STOP_TIMEOUT: '1s' };

const total = (counts) => Object.values(counts).reduce((sum, each) => sum + each, 0);
const delaysOf = (events) => events.map(({ delay }) => delay);
const appOf = ({ pids }) => pids.hookjet ?? pids.baseline;

/** One row for one system, on servers of its own. Gives the `result` and its `targets`. */
export async function runRow(lab, name, row, kind) {
  const aggressor = startChild(new URL('aggressor.mjs', import.meta.url));
  const quiet = new QuietWorkspaces();
  try {
    const plan = row.plan(lab, await aggressor.call('listen'));
    const system = await lab.useFresh({
      ...plan.settings,
      name: `${kind}-fairness-${name}`,
      system: kind,
      workspaces: QUIET_WORKSPACES,
      customers: plan.customers,
      env: ENV,
      // A profile is written only at a clean exit.
      killAfterMs: lab.options.cpuProf ? 90_000 : 0,
    });
    await warmUp(lab, system);
    await plan.prepare?.(system);
    await lab.settle();
    const preloaded = system.worker && plan.preload;
    if (preloaded) await preload(system, aggressor, preloaded);

    const seconds = Math.max(1, (plan.seconds ?? SECONDS) * Math.min(1, 10 * lab.options.scale));
    const cpu = watchCpu({ ...system.pids, receiver: lab.receiver.pid, aggressor: aggressor.pid });
    await quiet.start(lab, system, LEAD_IN_SECONDS + 2 * SECONDS + seconds);
    const action = plan.action === preloaded ? undefined : plan.action;
    const watched = await watch({ plan, action, system, aggressor, quiet, seconds });
    const result = {
      ...summarize(await quiet.finishAt(watched.last.at), watched, plan),
      app_crashes: isRunning(appOf(system)) ? 0 : 1,
      cpu_seconds: cpu(),
      ...(await plan.results?.({ ...watched, system, aggressor })),
    };
    return { result, targets: plan.targets };
  } finally {
    await aggressor.stop();
    if (quiet.publishing) await quiet.close();
  }
}

async function warmUp(lab, system) {
  await touchEveryEndpoint(lab, system);
  const events = lab.scaled(1000, 50);
  await restPaced(system, new Traffic({ events, workspaces: system.workspaces }), 500);
}

/** The baseline sends about as fast as it accepts, so a backlog forms only while its worker is paused. */
async function preload({ url, key, worker }, aggressor, action) {
  await worker.pause();
  await aggressor.call('start', { url, key, action });
  const isDone = async () => (await aggressor.call('tally')).hasPublished;
  await waitUntil("the baseline's backlog", isDone, PRELOAD_MS);
  await worker.resume();
}

/** Sets the aggressor off, and samples it through the lead-in and the measurement. */
async function watch({ plan, action, system, aggressor, quiet, seconds }) {
  const samples = [];
  const sample = async () => {
    const tally = await aggressor.call('tally');
    const more = await plan.observe?.(system, tally, quiet.events.length);
    samples.push({ ...tally, ...more, peakMb: peakMegabytes(appOf(system)) });
    return samples.at(-1);
  };
  const sampleUntil = async (deadline, isDone) => {
    while (now() < deadline && !isDone?.(samples.at(-1))) {
      await sleep(Math.min(SAMPLE_INTERVAL_MS, deadline - now()));
      await sample();
    }
    return samples.at(-1);
  };

  const { at: since } = await sample();
  const { url, key } = system;
  if (action) await aggressor.call('start', { url, key, action });
  const first = await sampleUntil(
    since + 1000 * (plan.leadInSeconds ?? LEAD_IN_SECONDS),
    (latest) => !plan.isReady || !isRunning(appOf(system)) || plan.isReady(latest, since),
  );
  const last = await sampleUntil(now() + 1000 * seconds);
  return { samples, first, last };
}

function summarize(events, { samples, first, last }, plan) {
  const leadIn = first === samples[0] ? [] : events.filter(({ dueAt }) => dueAt < first.at);
  const delays = delaysOf(events.slice(leadIn.length));
  const count = (test) => events.filter(test).length;
  return {
    p50_ms: percentile(delays, 0.5),
    p99_ms: percentile(delays, 0.99),
    max_ms: percentile(delays, 1),
    ...(leadIn.length > 0 && {
      lead_in_s: (first.at - samples[0].at) / 1000,
      lead_in_p99_ms: percentile(delaysOf(leadIn), 0.99),
    }),
    quiet_events: events.length,
    refused: count(({ isRefused }) => isRefused),
    missing: count(({ isRefused, delay }) => !isRefused && delay === Infinity),
    answers_503: count(({ status }) => status === 503) + last.unavailable,
    ...(plan.action && {
      aggressor_per_second:
        (1000 * (total(last.sends) - total(first.sends))) / (last.at - first.at),
      aggressor_events: last.accepted,
      aggressor_refused: last.refused,
    }),
    peak_mb: Math.max(...samples.map(({ peakMb = 0 }) => peakMb)),
    generator_late_ms: Math.max(...events.map(({ dueAt, sentAt }) => sentAt - dueAt)),
  };
}
