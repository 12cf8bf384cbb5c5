import { waitUntil } from '../../rig/children.mjs';
import { inLanes, restBatches } from '../../rig/publishers.mjs';
import { workspaceId } from '../../rig/traffic.mjs';
import { callApi } from '../../systems/hookjet.mjs';
import { timeRun } from '../throughput.mjs';
import { compareSizes } from './compare-sizes.mjs';
import { addOlderCopies } from './older-copies.mjs';
import { timePaths } from './queries.mjs';

const WORKSPACES = { small: 1000, large: 10_000 };
/** Each workspace is really sent a tenth of its 100 deliveries. */
const SENT = 10;
const COPIES = 9;
const DAY_MS = 86_400_000;
const PERIOD_MS = 3 * DAY_MS;
/** One workspace in so many has each kind of trouble, so that the small installation fills its pages too. */
const TROUBLED = 10;

/** Each event has one of 1,000 references, so the events that share one grow with the log. */
const REFERENCE = `'order-' || (hashtext(id || $3) & 2147483647) % 1000`;

/** These endpoints are sent nothing more, so their hosts need not exist. */
const GIVE_NAMES = `
  update workspaces set name = 'Customer ' || left(md5(id), 8) || ' Ltd';
  update endpoints e set url = 'https://hooks.' || w.id || '.invalid/' || e.id
  from workspaces w where w.uid = workspace_uid and e.id >= 'ep_5'`;

async function causeTrouble(lab, system) {
  const url = `${lab.origins.dead}/0/dead`;
  const retry = { delays: ['1d'] };
  const pause_after = { failures: 1, probe_interval: '1h' };
  await callApi(system, '/v1/profiles/patient', { extends: 'standard', retry }, 'PUT');
  await callApi(system, '/v1/profiles/pausing', { extends: 'patient', pause_after }, 'PUT');
  const changes = [
    { url, profile: 'patient' },
    { url, profile: 'pausing' },
    { suspended: true },
    { status: 'disabled' },
  ];
  await inLanes(4, Math.ceil(system.workspaces / TROUBLED), async (n) => {
    const workspace = workspaceId(n * TROUBLED);
    const endpoints = `/v1/workspaces/${workspace}/endpoints`;
    for (const [slot, change] of changes.entries()) {
      await callApi(system, `${endpoints}/ep_${slot}`, change, 'PATCH');
    }
    await callApi(system, `${endpoints}/ep_4/retry-waiting`, {});
    const types = ['bench.slot0', 'bench.slot1', 'bench.slot2', 'to be refused'];
    const events = types.map((type) => ({ workspace, type, reference: `late-${n}`, data: {} }));
    await callApi(system, '/v1/events/batch', { events });
  });
  const last = `/v1/endpoints?health=backlogged&limit=1`;
  await waitUntil('a backlog', async () => (await callApi(system, last)).data.length > 0);
}

async function fill(lab, system) {
  lab.say(`  filling a log with ${system.workspaces * SENT * (COPIES + 1)} deliveries`);
  await timeRun(lab, system, restBatches(100), {
    events: system.workspaces * SENT,
    bodyBytes: 300,
  });
  await addOlderCopies(system.log, COPIES, PERIOD_MS, { reference: REFERENCE });
  await system.log.addChanges();
  await system.log.client.query(GIVE_NAMES);
  await causeTrouble(lab, system);
  await system.log.addChanges();
  await system.log.client.query('vacuum analyze');
}

async function pathsFor(system) {
  const id = workspaceId(TROUBLED);
  const workspace = `/v1/workspaces/${id}`;
  const { name } = await callApi(system, workspace);
  const [delivery] = (await callApi(system, `${workspace}/deliveries?state=succeeded`)).data;
  const search = (q) => `/v1/console/search?${new URLSearchParams({ q })}`;
  const daysAgo = (days) => new Date(Date.now() - days * DAY_MS).toISOString();
  const month = `since=${daysAgo(30).slice(0, 10)}`;
  const nextPage = async (path) => `${path}&cursor=${(await callApi(system, path)).next_cursor}`;
  return {
    'overview of an hour': '/v1/console/overview?period=1h',
    'overview of a day': '/v1/console/overview?period=24h',
    'overview of a month': '/v1/console/overview?period=30d',
    status: '/v1/status',
    'search for a workspace': search(name),
    'search for part of a name': search(name.slice(10, 16)),
    'search for a common word': search('customer'),
    'search for two letters': search('zq'),
    'search for an event': search(delivery.event_id),
    'search for a reference': search('order-7'),
    'search for a refusal': search('late-1'),
    'search for a delivery': search(delivery.id),
    'search for an endpoint': search('ep_3'),
    'search for a URL': search(`https://hooks.${id}.invalid/ep_7`),
    'search for a domain': search(`${id}.invalid`),
    'search for a common host': search('127.0.0.1'),
    'search for nothing': search('no such thing'),
    endpoints: '/v1/endpoints',
    'endpoints, next page': await nextPage('/v1/endpoints?limit=50'),
    'failing endpoints': '/v1/endpoints?health=failing',
    'paused endpoints': '/v1/endpoints?health=paused',
    'backlogged endpoints': '/v1/endpoints?health=backlogged',
    'disabled endpoints': '/v1/endpoints?health=disabled',
    'endpoints of a host': `/v1/endpoints?host=hooks.${id}.invalid`,
    'failing endpoints of a host': `/v1/endpoints?health=failing&host=hooks.${id}.invalid`,
    'endpoints by absent metadata': '/v1/endpoints?metadata[plan]=none',
    'events by id': `/v1/events?id=${delivery.event_id}`,
    'events by reference': '/v1/events?reference=order-7',
    'usage by the month': `/v1/usage?${month}&bucket=month`,
    'usage, next page': await nextPage(`/v1/usage?${month}&bucket=day`),
    'usage from an odd time': `/v1/usage?since=${daysAgo(10)}&bucket=month`,
    'usage of an empty month': '/v1/usage?month=2020-01',
    'usage of a workspace': `/v1/usage?${month}&workspace=${id}`,
    workspaces: '/v1/workspaces',
    'audit log': '/v1/audit-log',
    'audit log of a workspace': `/v1/audit-log?workspace=${id}`,
    'audit log by action': '/v1/audit-log?action=endpoint.updated',
    jobs: '/v1/jobs',
    'running jobs': '/v1/jobs?state=running',
    refusals: '/v1/refusals',
    'kept refusals': '/v1/refusals?kept=true',
    'set-aside messages': '/v1/set-aside',
    'a workspace': workspace,
    'its endpoints': `${workspace}/endpoints`,
    'its users': `${workspace}/users`,
    'its keys': `${workspace}/keys`,
    'its deliveries': `${workspace}/deliveries`,
    'its events': `${workspace}/events`,
    'its chart': `${workspace}/deliveries/stats`,
    'an event': `${workspace}/events/${delivery.event_id}`,
    'a delivery': `${workspace}/deliveries/${delivery.id}`,
  };
}

/** Two installations, one ten times the other, which take turns to answer the console's queries. */
export async function consoleQueries(lab) {
  if (!lab.wants('hookjet')) return { figures: [], runs: {} };
  const names = Object.keys(WORKSPACES);
  const systems = await lab.use(
    names.map((name) => ({
      system: 'hookjet',
      workspaces: lab.scaled(WORKSPACES[name], 2 * TROUBLED),
      label: name,
    })),
  );
  const timers = {};
  for (const [index, name] of names.entries()) {
    await fill(lab, systems[index]);
    const paths = await pathsFor(systems[index]);
    timers[name] = () => timePaths(systems[index], paths);
  }
  return compareSizes(lab, timers);
}
