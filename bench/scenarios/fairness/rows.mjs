import { restBatches } from '../../rig/publishers.mjs';
import { now, SECRET, Traffic } from '../../rig/traffic.mjs';
import { deliveriesCreated, leasesLost } from '../../systems/hookjet.mjs';
import { newKey } from '../../systems/servers.mjs';
import { QUICK_RETRIES } from '../backlog.mjs';
import { filterFor } from './long-list.mjs';

const AGGRESSOR = 'aggressor';
const SECOND = 'second';
/** A sender may leave events whole until there is room for their deliveries, so this wait has an end. */
const FAN_OUT_PATIENCE_MS = 40_000;

const range = (length) => Array.from({ length }, (_, n) => n);

function workspaceOf(id, count, origin, more = () => ({})) {
  const endpoints = range(count).map((n) => ({
    id: `ep_${n}`,
    url: `${origin}/${id}/${n}`,
    event_types: ['bench.all'],
    secret: SECRET,
    ...more(n),
  }));
  return { id, endpoints };
}

const publish = (...loads) => ({ name: 'publish', loads });

function backlog(lab, origins) {
  const deliveries = lab.scaled(1_000_000);
  // The tenth more covers what is sent while the aggressor catches up.
  const level = 1.1 * deliveries;
  const copies = 100;
  const waiting = (sample) => sample.waiting[AGGRESSOR] ?? 0;
  let createdBefore;
  return {
    customers: [workspaceOf(AGGRESSOR, copies, origins.healthy)],
    preload: publish({ workspace: AGGRESSOR, copies, events: Math.ceil(level / copies) }),
    action: { name: 'keepWaiting', workspace: AGGRESSOR, copies, deliveries: level },
    async prepare(system) {
      if (system.opsUrl) createdBefore = await deliveriesCreated(system);
    },
    async observe(system, sample, quietEvents) {
      if (!system.opsUrl) return { fannedOut: waiting(sample) };
      const created = (await deliveriesCreated(system)) - createdBefore - quietEvents;
      return { fannedOut: Math.max(0, created - (sample.sends[AGGRESSOR] ?? 0)) };
    },
    isReady: (sample, since) =>
      waiting(sample) >= deliveries &&
      (sample.fannedOut >= deliveries || now() - since > FAN_OUT_PATIENCE_MS),
    results: ({ first, last }) => ({
      waiting_at_start: waiting(first),
      waiting_at_end: waiting(last),
      fanned_out_at_start: first.fannedOut,
      fanned_out_at_end: last.fannedOut,
    }),
    targets: { waiting_at_start: { atLeast: deliveries }, waiting_at_end: { atLeast: deliveries } },
  };
}

function wide(lab, origins) {
  const [copies, events] = [lab.scaled(10_000), 200];
  return {
    customers: [workspaceOf(AGGRESSOR, copies, origins.healthy)],
    action: publish({ workspace: AGGRESSOR, copies, events }),
    targets: { aggressor_events: { atLeast: events } },
  };
}

function hanging(lab, origins) {
  const copies = lab.scaled(1000);
  return {
    // The standard profile times out after 15 seconds, and retries 5 seconds later.
    seconds: 30,
    customers: [workspaceOf(AGGRESSOR, copies, origins.hanging)],
    // Only three, since a sender that stores a body for each delivery writes gigabytes for each.
    action: { name: 'publishLarge', workspace: AGGRESSOR, copies, events: 3, perSecond: 0.25 },
    results: ({ last }) => ({ retries: last.retries }),
    targets: {
      aggressor_events: { atLeast: 1 },
      answers_503: { atMost: 0 },
      peak_mb: { atMost: 1024 },
    },
  };
}

function filters(lab, origins) {
  const count = lab.scaled(4000);
  // A few match, so that the aggressor's sends show how far its events have got.
  const wanted = range(count).filter((n) => n % 100 === 0);
  const load = { workspace: AGGRESSOR, copies: wanted.length, wanted, events: 20, perSecond: 1 };
  return {
    customers: [workspaceOf(AGGRESSOR, count, origins.healthy, (n) => ({ filter: filterFor(n) }))],
    action: { name: 'publishLarge', ...load },
    results: async ({ system }) => (system.opsUrl ? { leases_lost: await leasesLost(system) } : {}),
    targets: { aggressor_events: { atLeast: 1 }, leases_lost: { atMost: 0 } },
  };
}

function failing(lab, origins) {
  const [copies, events] = [lab.scaled(5000), 2];
  return {
    customers: [{ ...workspaceOf(AGGRESSOR, copies, origins.failing), profile: 'quick' }],
    settings: {
      profiles: { quick: QUICK_RETRIES },
      jobOptions: { attempts: 1000, backoff: { type: 'fixed', delay: 5000 } },
    },
    action: publish({ workspace: AGGRESSOR, copies, events }),
    isReady: ({ sends }) => sends[AGGRESSOR] >= copies * events,
    leadInSeconds: 20,
    results: async ({ aggressor, first, last }) => ({
      retries: last.retries - first.retries,
      endpoints_retried: await aggressor.call('retriedSince', first.at),
    }),
    targets: { endpoints_retried: { atLeast: copies } },
  };
}

function management(lab, origins) {
  const [endpoints, events, copies] = [lab.scaled(2000, 10), lab.scaled(10_000), 10];
  const key = newKey();
  // Ten endpoints take the events that fill the log, which keeps that short.
  const types = (n) => (n < copies ? {} : { event_types: ['bench.other'] });
  return {
    customers: [
      {
        ...workspaceOf(AGGRESSOR, endpoints, origins.healthy, types),
        users: [{ id: 'admin', admin: true }],
        keys: [{ user_id: 'admin', admin: true, token: key }],
      },
    ],
    async prepare(system) {
      const since = Date.now();
      const traffic = new Traffic({ events, fanOut: true, target: { workspace: AGGRESSOR } });
      await restBatches(100)(system, traffic);
      const workspaces = [system.uids.get(AGGRESSOR)];
      await system.log.waitFor({ workspaces, since, count: events * copies });
      await system.log.analyze();
    },
    action: { name: 'manage', key, workspace: AGGRESSOR, endpoints, origin: origins.healthy },
    results: ({ last }) => ({
      calls_served: last.served,
      calls_limited: last.limited,
      calls_failed: last.failed,
    }),
    targets: { calls_served: { atLeast: 1 } },
  };
}

/** The first has the head start and 20 times the endpoints, so neither order nor width may decide. */
function twoBacklogs(lab, origins) {
  const widths = { [AGGRESSOR]: 400, [SECOND]: 20 };
  const deliveries = 400 * lab.scaled(1000);
  const ids = Object.keys(widths);
  const action = publish(
    ...ids.map((id) => ({ workspace: id, copies: widths[id], events: deliveries / widths[id] })),
  );
  // The last few are under way, not waiting.
  const bothWait = ({ waiting }) => ids.every((id) => waiting[id] > deliveries / 50);
  return {
    customers: ids.map((id) => workspaceOf(id, widths[id], origins.healthy)),
    action,
    preload: action,
    isReady: ({ hasPublished }) => hasPublished,
    results({ samples }) {
      const shared = samples.filter(bothWait);
      const [from, to] = [shared[0], shared.at(-1)];
      const [first, second] = ids.map((id) => (to?.sends[id] ?? 0) - (from?.sends[id] ?? 0));
      return {
        both_waited_s: from ? (to.at - from.at) / 1000 : 0,
        first_share: (100 * first) / (first + second),
        second_share: (100 * second) / (first + second),
      };
    },
    targets: {
      p99_ms: undefined,
      lead_in_p99_ms: undefined,
      first_share: { atLeast: 40, atMost: 60 },
      second_share: { atLeast: 40, atMost: 60 },
    },
  };
}

/**
 * Each `plan` gives the aggressor's `customers`, its `action`, and the `targets` beyond the quiet
 * ones' p99. If it has `isReady`, the measurement starts when that holds, after a lead-in.
 * `preload` builds the baseline's backlog.
 */
export const ROWS = {
  quiet: { plan: () => ({}) },
  backlog: { plan: backlog },
  wide: { plan: wide },
  hanging: { plan: hanging },
  filters: { plan: filters },
  failing: { plan: failing },
  management: { plan: management, baselineLacks: 'a management API' },
  'two-backlogs': { plan: twoBacklogs },
};
