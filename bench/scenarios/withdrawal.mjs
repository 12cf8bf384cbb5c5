import { setTimeout as sleep } from 'node:timers/promises';
import { restBatches } from '../rig/publishers.mjs';
import { now, SECRET, Traffic } from '../rig/traffic.mjs';
import { callApi } from '../systems/hookjet.mjs';
import { describe, figure } from './figures.mjs';
import { expectAll } from './throughput.mjs';

const WAITING = 1_000_000;
const WORKSPACES = 100;
const ONE_IN = 10;
const STALL_MS = 60_000;

const idOf = (index) => `incident${index}`;
const isWrong = (n) => Math.floor(n / WORKSPACES) % ONE_IN === 0;

/** In each endpoint's queue, the first of every ten is wrong. */
class BadDeploy extends Traffic {
  fieldsOf(n) {
    return { workspace: idOf(n % WORKSPACES), type: isWrong(n) ? 'bench.wrong' : 'bench.right' };
  }
}

/** The time at which `left` first gave 0. It fails if that stops falling. */
async function countDown(what, left) {
  for (let least = Infinity, leastAt; ; await sleep(500)) {
    const count = await left();
    if (count === 0) return now();
    if (count < least) [least, leastAt] = [count, now()];
    if (now() - leastAt > STALL_MS) throw new Error(`${what} stopped with ${count} to go`);
  }
}

async function unsent(system) {
  const { partitions } = (await callApi(system, '/v1/status')).broker;
  return partitions.reduce((sum, each) => sum + each.queued + each.open_packs, 0);
}

async function fillQueues(lab, system, traffic) {
  lab.say(`  queueing ${traffic.events} deliveries`);
  const since = Date.now();
  await callApi(system, '/v1/suspend', {});
  await expectAll(lab, traffic);
  await restBatches(100)(system, traffic);
  const workspaces = [...system.uids.values()];
  await system.log.waitFor({ workspaces, since, count: traffic.events, states: ['pending'] });
  await countDown('Queueing', async () => Math.max(0, traffic.events - (await unsent(system))));
  await system.log.analyze();
  await lab.settle(60);
}

/** Sending resumes on the answer, so the job has done next to nothing when the first wrong one is due. */
async function withdrawAndDrain(system) {
  const start = now();
  const job = await callApi(system, '/v1/withdrawals', { event_types: ['bench.wrong'] });
  const answeredAt = now();
  await callApi(system, '/v1/resume', {});
  const [completedAt, drainedAt] = await Promise.all([
    countDown('The job', async () => {
      const { state, total, done } = await callApi(system, `/v1/jobs/${job.id}`);
      return state === 'completed' ? 0 : total - done + 1;
    }),
    countDown('Draining', () => unsent(system)),
  ]);
  return {
    withdrawn: (await callApi(system, `/v1/jobs/${job.id}`)).done,
    answer_s: (answeredAt - start) / 1000,
    job_s: (completedAt - start) / 1000,
    drain_s: (drainedAt - answeredAt) / 1000,
  };
}

export async function withdrawal(lab) {
  if (!lab.wants('hookjet')) return { figures: [], runs: {} };
  const customers = Array.from({ length: WORKSPACES }, (_, index) => {
    const url = `${lab.origins.http}/0/${idOf(index)}`;
    return { id: idOf(index), endpoints: [{ id: 'ep_0', url, event_types: [], secret: SECRET }] };
  });
  const system = await lab.useFresh({
    name: 'withdrawal',
    system: 'hookjet',
    workspaces: 0,
    customers,
  });
  const round = WORKSPACES * ONE_IN;
  const traffic = new BadDeploy({ events: lab.scaled(WAITING / round) * round });
  await fillQueues(lab, system, traffic);

  const run = { ...(await withdrawAndDrain(system)), let_through: 0, missing: 0 };
  const arrivals = await lab.receiver.call('peek', { series: traffic.series });
  for (let n = 0; n < traffic.events; n++) {
    if (isWrong(n) && arrivals[n]) run.let_through++;
    if (!isWrong(n) && !arrivals[n]) run.missing++;
  }
  await lab.receiver.call('forget', { series: traffic.series });
  lab.say(describe('withdrawal', run));
  await lab.stopAllBut();

  const wrong = traffic.events / ONE_IN;
  const figures = [
    figure('withdrawn', run.withdrawn, 'events', { atLeast: wrong, atMost: wrong }),
    figure('let through', run.let_through, 'deliveries', { atMost: 0 }),
    figure('others that never came', run.missing, 'deliveries', { atMost: 0 }),
    figure('answer', run.answer_s, 's'),
    figure('job', run.job_s, 's'),
    figure('drain of the others', (traffic.events - wrong) / run.drain_s, 'deliveries/s'),
  ];
  return { figures: figures.flat(), runs: { withdrawal: [run] } };
}
