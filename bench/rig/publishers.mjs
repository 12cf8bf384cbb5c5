// The load generators. Each publishes all of a Traffic, and rejects if any event is refused.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import grpc from '@grpc/grpc-js';
import { loadSync } from '@grpc/proto-loader';
import { connect, headers } from 'nats';
import sdk from '../../dist/libs/client/src/index.js';
import { Poster } from './poster.mjs';
import { now } from './traffic.mjs';

const SINGLES_IN_FLIGHT = 64;
const BATCHES_IN_FLIGHT = 4;
/** As many events as four batches of 100. */
const CALLS_IN_FLIGHT = 400;
const PROTO = fileURLToPath(new URL('../../proto/hookjet/v1/events.proto', import.meta.url));
const { Events } = grpc.loadPackageDefinition(loadSync(PROTO, { keepCase: true })).hookjet.v1;

/** A closed loop: each lane starts its next step when its last one is answered. */
export async function inLanes(lanes, steps, step) {
  let next = 0;
  const lane = async () => {
    while (next < steps) await step(next++);
  };
  await Promise.all(Array.from({ length: lanes }, lane));
}

export async function restSingles(system, traffic) {
  const poster = new Poster(system);
  const step = (n) => poster.post('/v1/events', traffic.jsonOf(n));
  await inLanes(SINGLES_IN_FLIGHT, traffic.events, step).finally(() => poster.close());
}

function postBatch(poster, traffic, size, batch) {
  const length = Math.min(size, traffic.events - batch * size);
  const events = Array.from({ length }, (_, n) => traffic.jsonOf(batch * size + n));
  return poster.post('/v1/events/batch', `{"events":[${events.join(',')}]}`);
}

export const restBatches = (size) => async (system, traffic) => {
  const poster = new Poster(system);
  const step = (batch) => postBatch(poster, traffic, size, batch);
  await inLanes(BATCHES_IN_FLIGHT, Math.ceil(traffic.events / size), step).finally(() =>
    poster.close(),
  );
};

/** Concurrent `publish` calls on the shipped client. With no retries, a refusal fails the run. */
export function clientCalls({ url, key }, traffic) {
  const client = new sdk.HookjetClient({ url, key, retryFor: 0 });
  return inLanes(CALLS_IN_FLIGHT, traffic.events, (n) => client.publish(traffic.objectOf(n)));
}

/** An open loop, so a slow answer does not hold the next step back. Yields each step when it is due. */
export async function* paced(steps, perSecond) {
  for (let n = 0, start = now(); n < steps; n++) {
    const dueAt = start + (n * 1000) / perSecond;
    if (dueAt > now()) await sleep(dueAt - now());
    yield { n, dueAt };
  }
}

/** Gives each event's sending time. */
export async function restPaced(system, traffic, perSecond) {
  const poster = new Poster(system);
  const sentAt = new Float64Array(traffic.events);
  const answers = [];
  let failure;
  for await (const { n } of paced(traffic.events, perSecond)) {
    sentAt[n] = now();
    answers.push(poster.post('/v1/events', traffic.jsonOf(n)).catch((error) => (failure = error)));
  }
  await Promise.all(answers);
  poster.close();
  if (failure) throw failure;
  return sentAt;
}

/** One batch at a time, so a late one is made up for by those after it. */
export async function restBatchesPaced(system, traffic, size, perSecond) {
  const poster = new Poster(system);
  try {
    for await (const { n } of paced(Math.ceil(traffic.events / size), perSecond / size)) {
      await postBatch(poster, traffic, size, n);
    }
  } finally {
    poster.close();
  }
}

function check(result) {
  if (result.error) throw new Error(`An event was refused: ${result.error.detail}`);
}

const overGrpc = (publish) => async (system, traffic) => {
  const client = new Events(system.grpcAddress, grpc.credentials.createInsecure(), {
    'grpc.enable_channelz': 0,
    'grpc.enable_retries': 0,
  });
  const metadata = new grpc.Metadata();
  metadata.set('authorization', `Bearer ${system.key}`);
  const messageOf = (n) => ({
    ...traffic.fieldsOf(n),
    data: Buffer.from(traffic.dataOf(n), 'latin1'),
  });
  await publish(client, metadata, messageOf, traffic.events).finally(() => client.close());
};

export const grpcSingles = overGrpc((client, metadata, messageOf, events) => {
  const publish = promisify(client.Publish).bind(client);
  return inLanes(SINGLES_IN_FLIGHT, events, (n) => publish(messageOf(n), metadata));
});

export const grpcStream = overGrpc(async (client, metadata, messageOf, events) => {
  const stream = client.PublishStream(metadata);
  const write = async () => {
    for (let n = 0; n < events; n++) if (!stream.write(messageOf(n))) await once(stream, 'drain');
    stream.end();
  };
  await Promise.all([write(), stream.forEach(check)]);
});

export function connectToNats(natsUrl) {
  const { host, username, password } = new URL(natsUrl);
  const credentials = password ? { user: username, pass: password } : { token: username };
  return connect({ servers: host, ...credentials, noAsyncTraces: true });
}

export async function natsSingles(system, traffic) {
  const nats = await connectToNats(system.natsUrl);
  const options = { headers: headers(), timeout: 30_000 };
  options.headers.set('Authorization', `Bearer ${system.key}`);
  const step = async (n) =>
    check(
      (
        await nats.request('hookjet.publish', Buffer.from(traffic.jsonOf(n), 'latin1'), options)
      ).json(),
    );
  await inLanes(SINGLES_IN_FLIGHT, traffic.events, step).finally(() => nats.close());
}
