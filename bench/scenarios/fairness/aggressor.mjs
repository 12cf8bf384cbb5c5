// The aggressor's process: its load and its endpoints, apart from the quiet workspaces' own.
// Work that it starts goes on in the background until the process is stopped.
import { setTimeout as sleep } from 'node:timers/promises';
import { serve } from '../../rig/children.mjs';
import { Poster } from '../../rig/poster.mjs';
import { inLanes, paced } from '../../rig/publishers.mjs';
import { now, Traffic } from '../../rig/traffic.mjs';
import { AggressorEndpoints } from './aggressor-endpoints.mjs';
import { longList } from './long-list.mjs';
import { callInTurn } from './management-calls.mjs';

const BATCHES_IN_FLIGHT = 4;
const CALLS_IN_FLIGHT = 64;
/** The baseline fans out at ingest, and should not be asked for more jobs at once than it can add. */
const DELIVERIES_PER_BATCH = 2000;
/** Inside a batch's 202, the codes that would be a 503 on their own. */
const UNAVAILABLE = /_UNAVAILABLE$|^(BROKER_FULL|TOO_MANY_UPLOADS)$/;
const SMALL_DATA = new Traffic({ events: 1 }).dataOf(0);

const endpoints = new AggressorEndpoints();
/** Deliveries that accepted events have asked for, by workspace. */
const owed = {};
const counts = { accepted: 0, refused: 0, unavailable: 0, served: 0, limited: 0, failed: 0 };
let hasPublished = false;
let producer;

const waitingIn = (workspace) => (owed[workspace] ?? 0) - (endpoints.sends[workspace] ?? 0);
const batchSizeFor = (copies) => Math.ceil(DELIVERIES_PER_BATCH / copies);

/** `copies` is the number of endpoints that each event goes to. */
async function publishBatch({ workspace, copies }, size, data = SMALL_DATA) {
  const event = `{"workspace":"${workspace}","type":"bench.all","data":${data}}`;
  const batch = `{"events":[${Array(size).fill(event)}]}`;
  const { status, body } = await producer.request('POST', '/v1/events/batch', batch);
  if (status >= 400 && status < 500 && status !== 429)
    throw new Error(`The aggressor's events are faulty: ${body}`);
  const errors =
    status === 202
      ? JSON.parse(body).results.flatMap(({ error }) => error ?? [])
      : Array(size).fill({});
  counts.accepted += size - errors.length;
  counts.refused += errors.length;
  counts.unavailable += errors.filter(
    (error) => status === 503 || UNAVAILABLE.test(error.code),
  ).length;
  owed[workspace] = (owed[workspace] ?? 0) + (size - errors.length) * copies;
  if (errors.length > 0) await sleep(100);
}

const ACTIONS = {
  /** Each load is published in full before the next begins. */
  async publish({ loads }) {
    for (const load of loads) {
      const size = batchSizeFor(load.copies);
      await inLanes(BATCHES_IN_FLIGHT, Math.ceil(load.events / size), (batch) =>
        publishBatch(load, Math.min(size, load.events - batch * size)),
      );
    }
    hasPublished = true;
  },

  /** Publishes as fast as it can whenever fewer than `deliveries` are waiting. */
  keepWaiting: (load) =>
    inLanes(BATCHES_IN_FLIGHT, Infinity, () =>
      waitingIn(load.workspace) < load.deliveries
        ? publishBatch(load, batchSizeFor(load.copies))
        : sleep(20),
    ),

  async publishLarge(load) {
    const data = longList(load.wanted);
    const answers = [];
    for await (const { n } of paced(load.events, load.perSecond)) {
      answers[n] = publishBatch(load, 1, data);
    }
    await Promise.all(answers);
  },

  manage({ key, ...target }) {
    const admin = new Poster({ url: producer.url, key });
    const call = async (method, path, body) => {
      const answer = await admin.request(method, path, body && JSON.stringify(body));
      const { status } = answer;
      if (status === 429) counts.limited++;
      else if (status === 0 || status >= 500) counts.failed++;
      else if (status < 300) counts.served++;
      else throw new Error(`${method} ${path} answered ${status}: ${answer.body}`);
      if (status === 503) counts.unavailable++;
      return answer;
    };
    return inLanes(CALLS_IN_FLIGHT, Infinity, (n) => callInTurn(call, target, n));
  },
};

serve({
  listen: () => endpoints.listen(),

  /** A fault in the action is an unhandled rejection, which ends the process and so fails the row. */
  start({ url, key, action: { name, ...argument } }) {
    producer = new Poster({ url, key });
    void ACTIONS[name](argument);
  },

  tally: () => ({
    ...counts,
    at: now(),
    hasPublished,
    sends: endpoints.sends,
    retries: endpoints.retries,
    waiting: Object.fromEntries(Object.keys(owed).map((id) => [id, waitingIn(id)])),
  }),

  retriedSince: (time) => endpoints.retriedSince(time),
});
