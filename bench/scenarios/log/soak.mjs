import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { residentMegabytes, serverPid } from '../../rig/processes.mjs';
import { paced, restPaced } from '../../rig/publishers.mjs';
import { Traffic } from '../../rig/traffic.mjs';
import { callApi } from '../../systems/hookjet.mjs';
import { describe, figure, median } from '../figures.mjs';
import { expectAll } from '../throughput.mjs';
import { timePaths } from './queries.mjs';

const RETENTION_SECONDS = 60;
const RETENTIONS = 12;
const EVENTS_PER_SECOND = 300;
const SAMPLES_PER_RETENTION = 10;
/** Each window spans three cleanups. The first begins once the stores have filled. */
const WINDOWS = { early: [3, 6], late: [9, 12] };
/** Of late against early. */
const FLAT = 1.2;

const WORKSPACE = '/v1/workspaces/w0';
const QUERIES = {
  deliveries_ms: `${WORKSPACE}/deliveries?limit=50`,
  filter_ms: `${WORKSPACE}/deliveries?limit=50&state=dead`,
  events_ms: `${WORKSPACE}/events?limit=50`,
  chart_ms: `${WORKSPACE}/deliveries/stats`,
  // It reads none of the log, and so shows how much of a change is the machine's own.
  control_ms: WORKSPACE,
};

function megabytesIn(directory) {
  // Files come and go while it counts, which it complains of.
  const command = ['-c', 'du -sk "$0" || true', directory];
  return parseInt(execFileSync('sh', command, { stdio: 'pipe' })) / 1024;
}

async function sample(system) {
  return {
    nats_disk_mb: megabytesIn(join(system.directory, 'nats')),
    postgres_disk_mb: (await system.log.databaseBytes()) / 2 ** 20,
    hookjet_memory_mb: residentMegabytes(system.pids.hookjet),
    nats_memory_mb: residentMegabytes(serverPid(system.pids.hookjet, 'nats')),
    ...(await timePaths(system, QUERIES, 5)),
  };
}

async function keepSampling(lab, system, retentionSeconds) {
  const samples = [];
  const perSecond = SAMPLES_PER_RETENTION / retentionSeconds;
  for await (const { n } of paced(RETENTIONS * SAMPLES_PER_RETENTION, perSecond)) {
    samples.push(await sample(system));
    if (n % SAMPLES_PER_RETENTION === 0) lab.say(describe(`${n / perSecond} s`, samples[n]));
  }
  return samples;
}

function figuresOf(samples) {
  return Object.keys(samples[0]).flatMap((field) => {
    const [early, late] = Object.values(WINDOWS).map((window) => {
      const within = samples.slice(...window.map((at) => at * SAMPLES_PER_RETENTION));
      return median(within.map((each) => each[field]));
    });
    const words = field.split('_');
    const [name, unit] = [words.slice(0, -1).join(' '), words.at(-1) === 'mb' ? 'MB' : 'ms'];
    return [
      ...figure(`${name}, late`, late, unit),
      ...figure(`${name}, late / early`, late / early, '×', { atMost: FLAT }),
    ];
  });
}

/** A steady load for many times the retention. Below a scale of 1, all times shrink together. */
export async function soak(lab) {
  if (!lab.wants('hookjet')) return { figures: [], runs: {} };
  const seconds = lab.scaled(RETENTION_SECONDS, 5);
  const system = await lab.useFresh({
    name: 'soak',
    system: 'hookjet',
    workspaces: 100,
    env: {
      HOOKJET_RETENTION_INTERVAL: `${Math.min(seconds, RETENTION_SECONDS)}s`,
      // NATS frees a stream's space 8 MB at a time. With 16 partitions, that cycle outlasts the run.
      HOOKJET_PARTITIONS: '1',
    },
    profiles: { brief: { extends: 'standard', log_retention: `${seconds}s` } },
  });
  for (const id of system.uids.keys()) {
    await callApi(system, `/v1/workspaces/${id}`, { profile: 'brief', force: true }, 'PATCH');
  }

  const events = EVENTS_PER_SECOND * seconds * RETENTIONS;
  const traffic = new Traffic({ events, workspaces: system.workspaces });
  await expectAll(lab, traffic);
  const [samples] = await Promise.all([
    keepSampling(lab, system, seconds),
    restPaced(system, traffic, EVENTS_PER_SECOND),
  ]);
  await lab.receiver.call('collect', { series: traffic.series });
  await system.log.waitForCounted(events);
  await lab.stopAllBut();
  return { figures: figuresOf(samples), runs: { samples } };
}
