// The load generators. Each publishes all of a Traffic, and rejects if any event is refused.
import { once } from 'node:events';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import grpc from '@grpc/grpc-js';
import { loadSync } from '@grpc/proto-loader';
import { connect, headers } from 'nats';
import { onMessages } from './http-messages.mjs';
import { now } from './traffic.mjs';

const SINGLES_IN_FLIGHT = 64;
const BATCHES_IN_FLIGHT = 4;
const PROTO = fileURLToPath(new URL('../../proto/hookjet/v1/events.proto', import.meta.url));
const { Events } = grpc.loadPackageDefinition(loadSync(PROTO, { keepCase: true })).hookjet.v1;

/** Keep-alive connections, as many as there are requests at once. */
class Poster {
  #idle = [];
  #all = [];

  constructor({ url, key }) {
    this.url = new URL(url);
    this.headers = `host: ${this.url.host}\r\nauthorization: Bearer ${key}\r\ncontent-type: application/json`;
  }

  /** `json` is ASCII, so its length is its size. */
  post(path, json) {
    const connection = this.#idle.pop() ?? this.#connect();
    connection.socket.write(
      `POST ${path} HTTP/1.1\r\n${this.headers}\r\ncontent-length: ${json.length}\r\n\r\n${json}`,
      'latin1',
    );
    return new Promise((resolve, reject) => Object.assign(connection, { resolve, reject }));
  }

  close() {
    for (const { socket } of this.#all) socket.destroy();
  }

  #connect() {
    const socket = net.connect({ host: this.url.hostname, port: this.url.port, noDelay: true });
    const connection = { socket };
    socket.on('error', (error) => connection.reject(error));
    socket.on('end', () => connection.reject(new Error('The API closed a connection')));
    onMessages(socket, (head, body) => {
      this.#idle.push(connection);
      if (head.startsWith('HTTP/1.1 202') && !body.includes('"error"')) connection.resolve();
      else connection.reject(new Error(`An event was refused: ${String(body).slice(0, 300)}`));
    });
    this.#all.push(connection);
    return connection;
  }
}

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

export const restBatches = (size) => async (system, traffic) => {
  const poster = new Poster(system);
  const step = (batch) => {
    const length = Math.min(size, traffic.events - batch * size);
    const events = Array.from({ length }, (_, n) => traffic.jsonOf(batch * size + n));
    return poster.post('/v1/events/batch', `{"events":[${events.join(',')}]}`);
  };
  await inLanes(BATCHES_IN_FLIGHT, Math.ceil(traffic.events / size), step).finally(() =>
    poster.close(),
  );
};

/** An open loop, so a slow answer does not hold the next event back. Gives each event's sending time. */
export async function restPaced(system, traffic, perSecond) {
  const poster = new Poster(system);
  const sentAt = new Float64Array(traffic.events);
  const answers = [];
  let failure;
  for (let n = 0, start = now(); n < traffic.events; n++) {
    const early = start + (n * 1000) / perSecond - now();
    if (early > 0) await sleep(early);
    sentAt[n] = now();
    answers.push(poster.post('/v1/events', traffic.jsonOf(n)).catch((error) => (failure = error)));
  }
  await Promise.all(answers);
  poster.close();
  if (failure) throw failure;
  return sentAt;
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
