import { restBatches } from '../../rig/publishers.mjs';
import { callApi } from '../../systems/hookjet.mjs';
import { timeRun } from '../throughput.mjs';
import { compareSizes } from './compare-sizes.mjs';
import { addOlderCopies } from './older-copies.mjs';
import { timePaths } from './queries.mjs';

const SIZES = { small: 100_000, large: 5_000_000 };
const WORKSPACES = 10;
/** What is really published: half of it to one endpoint an event, and half to ten. */
const SEED = 10_000;
const DAY_MS = 86_400_000;
/** Both logs grew at one rate, and the large one has nearly reached its retention. */
const PERIOD_MS = Math.floor((29 * DAY_MS * SEED) / SIZES.large);

const WORKSPACE = '/v1/workspaces/w0';
const DELIVERIES = `${WORKSPACE}/deliveries?limit=50`;
const EVENTS = `${WORKSPACE}/events?limit=50`;
const CHART = `${WORKSPACE}/deliveries/stats`;

async function pathsFor(system, oldest) {
  const time = (share) => new Date(oldest + share * (Date.now() - oldest)).toISOString();
  const first = await callApi(system, DELIVERIES);
  const [old] = (await callApi(system, `${DELIVERIES}&until=${time(0.2)}`)).data;
  const month = `since=${new Date(Date.now() - 30 * DAY_MS).toISOString()}&bucket=1d`;
  return {
    deliveries: DELIVERIES,
    'next page': `${DELIVERIES}&cursor=${encodeURIComponent(first.next_cursor)}`,
    endpoint: `${DELIVERIES}&endpoint_id=ep_3`,
    'event id': `${DELIVERIES}&event_id=${old.event_id}`,
    'event type': `${DELIVERIES}&event_type=bench.slot3`,
    'absent type': `${DELIVERIES}&event_type=bench.none`,
    'common state': `${DELIVERIES}&state=succeeded`,
    'rare state': `${DELIVERIES}&state=dead`,
    'absent state': `${DELIVERIES}&state=pending`,
    'endpoint and states': `${DELIVERIES}&endpoint_id=ep_3&state=succeeded,failed,dead`,
    'endpoint and type': `${DELIVERIES}&endpoint_id=ep_3&event_type=bench.slot3`,
    'endpoint and absent type': `${DELIVERIES}&endpoint_id=ep_3&event_type=bench.slot4`,
    // No index has both, so this reads what one of them matches until its page is full.
    'type and rare state': `${DELIVERIES}&event_type=bench.slot3&state=dead`,
    period: `${DELIVERIES}&since=${time(0.1)}&until=${time(0.5)}`,
    'one delivery': `${WORKSPACE}/deliveries/${old.id}`,
    events: EVENTS,
    'events by type': `${EVENTS}&type=bench.slot3`,
    'events by reference': `${EVENTS}&reference=order-3`,
    'events by recipient': `${EVENTS}&recipient=user-1`,
    'events of an absent type': `${EVENTS}&type=bench.none`,
    'events of an absent reference': `${EVENTS}&reference=none`,
    'events of an absent recipient': `${EVENTS}&recipient=none`,
    'one event': `${WORKSPACE}/events/${old.event_id}`,
    endpoints: `${WORKSPACE}/endpoints`,
    'chart of a day': CHART,
    'chart of a month': `${CHART}?${month}`,
    "chart of an endpoint's month": `${CHART}?${month}&endpoint_id=ep_3`,
  };
}

async function fill(lab, system, deliveries) {
  lab.say(`  filling a log with ${deliveries} deliveries`);
  await timeRun(lab, system, restBatches(100), { events: SEED / 2 });
  await timeRun(lab, system, restBatches(100), { events: SEED / 20, fanOut: true });
  const copies = Math.max(1, Math.round(deliveries / SEED) - 1);
  const periodMs = Math.round(PERIOD_MS / Math.min(1, lab.options.scale));
  await addOlderCopies(system.log, copies, periodMs);
  return pathsFor(system, Date.now() - copies * periodMs);
}

/** Two installations, which take turns to answer the same queries. */
export async function logSize(lab) {
  if (!lab.wants('hookjet')) return { figures: [], runs: {} };
  const names = Object.keys(SIZES);
  const systems = await lab.use(
    names.map((label) => ({ system: 'hookjet', workspaces: WORKSPACES, label })),
  );
  const timers = {};
  for (const [index, name] of names.entries()) {
    const paths = await fill(lab, systems[index], lab.scaled(SIZES[name]));
    timers[name] = () => timePaths(systems[index], paths);
  }
  return compareSizes(lab, timers);
}
