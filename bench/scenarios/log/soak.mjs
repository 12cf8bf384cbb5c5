import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { residentMegabytes, serverPid } from '../../rig/processes.mjs';
import { paced, restBatchesPaced } from '../../rig/publishers.mjs';
import { Traffic } from '../../rig/traffic.mjs';
import { callApi } from '../../systems/hookjet.mjs';
import { describe, figure, medianOf } from '../figures.mjs';
import { expectAll } from '../throughput.mjs';
import { timePaths } from './queries.mjs';

const RETENTION_SECONDS = 60;
const RETENTIONS = 12;
const EVENTS_PER_SECOND = 300;
const BATCH = 10;
const SAMPLES_PER_RETENTION = 10;
/** Each window spans three cleanups. The first begins once the stores have filled. */
const WINDOWS = { early: [3, 6], late: [9, 12] };
/** Of late against early. */
const FLAT = 1.2;
/** The young installation's load begins this late, so that its early window is the old one's late. */
const YOUNGER_BY = WINDOWS.late[0] - WINDOWS.early[0];
const REPEATS = 7;

const WORKSPACE = '/v1/workspaces/w0';
const QUERIES = {
  deliveries_ms: `${WORKSPACE}/deliveries?limit=50`,
  filter_ms: `${WORKSPACE}/deliveries?limit=50&state=dead`,
  events_ms: `${WORKSPACE}/events?limit=50`,
  chart_ms: `${WORKSPACE}/deliveries/stats`,
};

function megabytesIn(directory) {
  // Files come and go while it counts, which it complains of.
  const command = ['-c', 'du -sk "$0" || true', directory];
  return parseInt(execFileSync('sh', command, { stdio: 'pipe' })) / 1024;
}

async function sizesOf(system) {
  return {
    nats_disk_mb: megabytesIn(join(system.directory, 'nats')),
    postgres_disk_mb: (await system.log.databaseBytes()) / 2 ** 20,
    hookjet_memory_mb: residentMegabytes(system.pids.hookjet),
    nats_memory_mb: residentMegabytes(serverPid(system.pids.hookjet, 'nats')),
  };
}

/** The machine's speed drifts by more than `FLAT`, so times are compared only within one sample. */
async function keepSampling(lab, { old, young }, retentionSeconds) {
  const samples = [];
  const perSecond = SAMPLES_PER_RETENTION / retentionSeconds;
  for await (const { n } of paced(RETENTIONS * SAMPLES_PER_RETENTION, perSecond)) {
    const sample = { sizes: await sizesOf(old) };
    const inTurn = Object.entries(n % 2 ? { old, young } : { young, old });
    for (const [age, system] of inTurn) sample[age] = await timePaths(system, QUERIES, REPEATS);
    samples.push(sample);
    if (n % SAMPLES_PER_RETENTION > 0) continue;
    lab.say(describe(`${n / perSecond} s`, { ...sample.sizes, ...sample.old }));
  }
  return samples;
}

function figuresOf(samples) {
  const [early, late] = Object.values(WINDOWS).map((window) =>
    samples.slice(...window.map((at) => at * SAMPLES_PER_RETENTION)),
  );
  const compare = (unit, [lateOnes, earlyOnes]) =>
    Object.keys(lateOnes[0]).flatMap((field) => {
      const name = field.split('_').slice(0, -1).join(' ');
      const [after, before] = [lateOnes, earlyOnes].map((each) => medianOf(each, field));
      return [
        ...figure(`${name}, late`, after, unit),
        ...figure(`${name}, late / early`, after / before, '×', { atMost: FLAT }),
      ];
    });
  return [
    ...compare(
      'MB',
      [late, early].map((window) => window.map(({ sizes }) => sizes)),
    ),
    ...compare(
      'ms',
      ['old', 'young'].map((age) => late.map((sample) => sample[age])),
    ),
  ];
}

async function install(lab, name, seconds, beside) {
  const setUp = {
    name,
    system: 'hookjet',
    workspaces: 100,
    env: {
      HOOKJET_RETENTION_INTERVAL: `${Math.min(seconds, RETENTION_SECONDS)}s`,
      // NATS frees a stream's space 8 MB at a time. With 16 partitions, that cycle outlasts the run.
      HOOKJET_PARTITIONS: '1',
    },
    profiles: { brief: { extends: 'standard', log_retention: `${seconds}s` } },
  };
  const system = await lab.useFresh(setUp, { beside });
  for (const id of system.uids.keys()) {
    await callApi(system, `/v1/workspaces/${id}`, { profile: 'brief', force: true }, 'PATCH');
  }
  return system;
}

async function load(lab, system, seconds) {
  const events = EVENTS_PER_SECOND * seconds;
  const traffic = new Traffic({ events, workspaces: system.workspaces });
  await expectAll(lab, traffic);
  await restBatchesPaced(system, traffic, BATCH, EVENTS_PER_SECOND);
  await lab.receiver.call('collect', { series: traffic.series });
  await system.log.waitForCounted(events);
}

/** A steady load for many times the retention. Below a scale of 1, all times shrink together. */
export async function soak(lab) {
  if (!lab.wants('hookjet')) return { figures: [], runs: {} };
  const seconds = lab.scaled(RETENTION_SECONDS, 5);
  const old = await install(lab, 'old', seconds);
  const young = await install(lab, 'young', seconds, old);
  const [samples] = await Promise.all([
    keepSampling(lab, { old, young }, seconds),
    load(lab, old, RETENTIONS * seconds),
    sleep(YOUNGER_BY * seconds * 1000).then(() =>
      load(lab, young, (RETENTIONS - YOUNGER_BY) * seconds),
    ),
  ]);
  await lab.stopAllBut();
  return { figures: figuresOf(samples), runs: { samples } };
}
