// The baseline's process: the sender that a Node team would build, on Fastify, BullMQ and undici.
import { createHash, randomUUID } from 'node:crypto';
import { compile, TreeInterpreter } from '@jmespath-community/jmespath';
import { Queue, Worker } from 'bullmq';
import Fastify from 'fastify';
import records from '../../dist/libs/records/src/index.js';
import { serve } from '../rig/children.mjs';
import { EndpointLimiter } from './endpoint-limiter.mjs';
import { LogWriter } from './log-writer.mjs';
import { prepare, send, signedHeaders } from './sender.mjs';

const QUEUE = 'deliveries';
const JOB_OPTIONS = {
  attempts: 10,
  backoff: { type: 'exponential', delay: 5000 },
  removeOnComplete: true,
  removeOnFail: true,
};
const EVENT = {
  type: 'object',
  required: ['workspace', 'type', 'data'],
  properties: {
    workspace: { type: 'string' },
    type: { type: 'string' },
    id: { type: 'string' },
    data: { type: 'object' },
  },
};
const BATCH = {
  type: 'object',
  required: ['events'],
  properties: { events: { type: 'array', items: EVENT } },
};

const log = new LogWriter();
const workspaces = new Map();
const endpoints = new Map();
let queue;
let worker;
let limiter;
let rateLimit;
const hash = (text) => createHash('sha256').update(text).digest('hex');

function matches(filter, data) {
  const result = TreeInterpreter.search(filter, data);
  return Array.isArray(result) ? result.length > 0 : Boolean(result);
}

/** Jobs from all the requests of one turn of the event loop go to Redis in one bulk add. */
function bulkAdder() {
  let open;
  return (jobs) => {
    if (!open) {
      const all = [];
      const stored = new Promise(setImmediate).then(() => {
        open = undefined;
        return queue.addBulk(all);
      });
      open = { all, stored };
    }
    open.all.push(...jobs);
    return open.stored;
  };
}

/** Fans out at once, which saves each event a trip through the queue. */
async function accept(events, add) {
  const jobs = [];
  const results = events.map((event) => {
    const workspace = workspaces.get(event.workspace);
    if (!workspace) return { error: { code: 'WORKSPACE_NOT_FOUND' } };
    const { type, data, id = randomUUID() } = event;
    const occurredAt = Date.now();
    const stamp = records.newStamp(occurredAt);
    const body = JSON.stringify({ id, type, timestamp: new Date(occurredAt).toISOString(), data });
    const deliveries = workspace.endpoints
      .filter(
        (endpoint) => endpoint.event_types.length === 0 || endpoint.event_types.includes(type),
      )
      .filter(({ filter }) => !filter || matches(filter, data))
      .map(({ uid }) => ({
        workspace: workspace.uid,
        endpoint: uid,
        stamp,
        acceptance: stamp,
        eventId: id,
        eventType: type,
        bodyKey: '',
      }));
    for (const delivery of deliveries) {
      const opts = event.id && {
        deduplication: { id: `${delivery.endpoint}-${id}`, ttl: 3_600_000 },
      };
      jobs.push({ name: type, data: { delivery, body }, opts });
    }
    log.accepted(
      { workspace: workspace.uid, acceptance: stamp, id, type, occurredAt, outcome: 'routed' },
      deliveries,
      body,
    );
    return { id, duplicate: false };
  });
  await add(jobs);
  return results;
}

async function deliver(job, token) {
  if (rateLimit) await limiter.wait(job, token, rateLimit);
  const { delivery, body } = job.data;
  const endpoint = endpoints.get(delivery.endpoint);
  const requestHeaders = signedHeaders(endpoint, delivery.eventId, body);
  const startedAt = Date.now();
  const responseStatus = await send(endpoint, requestHeaders, body);
  const succeeded = responseStatus >= 200 && responseStatus < 300;
  const attempt = {
    number: job.attemptsMade + 1,
    startedAt,
    durationMs: Date.now() - startedAt,
    requestHeaders,
    responseStatus,
  };
  log.attempted({
    delivery,
    state: succeeded ? 'succeeded' : 'failed',
    attemptCount: attempt.number,
    attempt,
  });
  if (!succeeded) throw new Error(`The endpoint answered ${responseStatus}`);
}

serve({
  pause: () => worker.pause(),
  resume: () => worker.resume(),

  setRules(rules) {
    rateLimit = rules.rateLimit;
    queue.jobsOpts.backoff = { type: 'fixed', delay: rules.retryMs };
  },

  async start({
    port,
    copies,
    counts,
    redis,
    databaseUrl,
    workspaces: given,
    key,
    concurrency,
    jobOptions,
  }) {
    for (const workspace of given) {
      workspaces.set(workspace.id, workspace);
      for (const endpoint of workspace.endpoints) {
        endpoint.filter &&= compile(endpoint.filter);
        endpoints.set(endpoint.uid, prepare(endpoint));
      }
    }
    await log.start(databaseUrl, counts);

    const connection = { ...redis, enableAutoPipelining: true };
    queue = new Queue(QUEUE, {
      connection,
      defaultJobOptions: { ...JOB_OPTIONS, ...jobOptions },
      streams: { events: { maxLen: 100 } },
    });
    limiter = new EndpointLimiter(connection, copies > 1);
    worker = new Worker(QUEUE, deliver, { connection, concurrency });
    await Promise.all([queue.waitUntilReady(), worker.waitUntilReady()]);
    const add = bulkAdder();

    const keyHash = hash(`Bearer ${key}`);
    const app = Fastify({
      bodyLimit: 16 * 1024 * 1024,
      onProtoPoisoning: 'ignore',
      onConstructorPoisoning: 'ignore',
    });
    app.addHook('onRequest', (request, reply, done) => {
      if (hash(request.headers.authorization ?? '') === keyHash) done();
      else reply.code(401).send();
    });
    app.post('/v1/events', { schema: { body: EVENT } }, async ({ body }, reply) => {
      const [result] = await accept([body], add);
      return reply.code(result.error ? 404 : 202).send(result);
    });
    app.post('/v1/events/batch', { schema: { body: BATCH } }, async ({ body }, reply) =>
      reply.code(202).send({ results: await accept(body.events, add) }),
    );
    return app.listen({ host: '127.0.0.1', port });
  },
});
