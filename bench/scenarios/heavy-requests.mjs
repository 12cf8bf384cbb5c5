import { connect as connectHttp2 } from 'node:http2';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { residentMegabytes } from '../rig/processes.mjs';
import { workspaceId } from '../rig/traffic.mjs';
import { callApi } from '../systems/hookjet.mjs';
import { describe, figure, interleave, medianOf } from './figures.mjs';

const MB = 1024 * 1024;
const PROBE_INTERVAL_MS = 10;
const WORKSPACE = workspaceId(0);

const eventOf = (workspace, type, data) => JSON.stringify({ workspace, type, data });
const listOf = (count, item) => Array.from({ length: count }, (_, index) => item(index));

function post(path, text) {
  const body = Buffer.from(text);
  return async ({ url, operatorKey }) => {
    const headers = { authorization: `Bearer ${operatorKey}` };
    const response = await fetch(url + path, { method: 'POST', headers, body });
    await response.arrayBuffer();
    return response.status;
  };
}

function grpcBatch(message, withKey) {
  const prefix = Buffer.alloc(5);
  prefix.writeUInt32BE(message.length, 1);
  return ({ grpcAddress, key }) =>
    new Promise((resolve, reject) => {
      const session = connectHttp2(`http://${grpcAddress}`, { maxSessionMemory: 64 }).on(
        'error',
        reject,
      );
      const stream = session.request({
        ':method': 'POST',
        ':path': '/hookjet.v1.Events/PublishBatch',
        'content-type': 'application/grpc',
        ...(withKey && { 'x-api-key': key }),
      });
      const settle = ({ 'grpc-status': status }) => {
        if (status === undefined) return;
        resolve(Number(status));
        session.destroy();
      };
      stream.on('response', settle).on('trailers', settle).on('error', reject).resume();
      stream.write(prefix);
      stream.end(message);
    });
}

/** Each sends all but its last byte. It is over once only as many are open as the cap has room for. */
function stalledUploads(count, size) {
  const body = Buffer.alloc(size - 1, ' ');
  return ({ url, key }) =>
    new Promise((resolve, reject) => {
      let open = count;
      const sockets = listOf(count, () => {
        const socket = connect(Number(new URL(url).port), '127.0.0.1').on('error', reject);
        socket.write('POST /v1/events/batch HTTP/1.1\r\nhost: bench\r\n');
        socket.write(`x-api-key: ${key}\r\ncontent-length: ${size}\r\n\r\n`);
        socket.write(body);
        return socket.once('data', (answer) => {
          if (--open > 4) return;
          resolve(Number(String(answer).split(' ')[1]));
          for (const each of sockets) each.destroy();
        });
      });
    });
}

const typeWith = (name, member) => ({ name, schema: { properties: { member } } });
const CHECKED_TYPES = [
  typeWith('unique', { uniqueItems: true }),
  typeWith('patterned', { pattern: '^(\\w+\\s?)*$' }),
];

/** For each, the status that is expected, and the request. */
const requests = () => ({
  'gRPC: 8,000,000 empty events, no key': [16, grpcBatch(Buffer.alloc(16e6, '0a00', 'hex'))],
  'gRPC: the same with a key': [3, grpcBatch(Buffer.alloc(16e6, '0a00', 'hex'), true)],
  'a batch of 5,000,000 {}': [422, post('/v1/events/batch', `{"events":[${'{},'.repeat(5e6)}{}]}`)],
  '1,000 events of 5,000 {} each': [
    202,
    post(
      '/v1/events/batch',
      `{"events":[${Array(1000).fill(eventOf('checked', 'unique', { list: Array(5000).fill({}) }))}]}`,
    ),
  ],
  'an import of 5,000,000 {}': [413, post('/v1/import', `{"workspaces":[${'{},'.repeat(5e6)}{}]}`)],
  'an endpoint with 60,000 headers': [
    422,
    post(
      `/v1/workspaces/${WORKSPACE}/endpoints`,
      `{"url":"http://127.0.0.1/","headers":{${listOf(60_000, (n) => `"h${n}":""`)}}}`,
    ),
  ],
  'uniqueItems over 20,000 objects': [
    202,
    post('/v1/events', eventOf('checked', 'unique', { member: listOf(20_000, (n) => ({ n })) })),
  ],
  '40 characters against ^(\\w+\\s?)*$': [
    422,
    post('/v1/events', eventOf('checked', 'patterned', { member: `${'a'.repeat(39)}!` })),
  ],
  '40 stalled uploads of 15 MB': [503, stalledUploads(40, 15 * MB)],
});

/** Meanwhile another workspace publishes, one event after another. */
async function measure(system, expected, send) {
  const publish = post('/v1/events', eventOf(workspaceId(1), 'bench.probe', {}));
  const before = residentMegabytes(system.pids.hookjet);
  const result = { answer_ms: undefined, neighbour_ms: 0, growth_mb: 0 };
  const probe = async () => {
    while (result.answer_ms === undefined) {
      const sentAt = performance.now();
      if ((await publish(system)) !== 202) throw new Error("The neighbour's event was refused");
      result.neighbour_ms = Math.max(result.neighbour_ms, performance.now() - sentAt);
      result.growth_mb = Math.max(
        result.growth_mb,
        residentMegabytes(system.pids.hookjet) - before,
      );
      await sleep(PROBE_INTERVAL_MS);
    }
  };
  const request = async () => {
    const startedAt = performance.now();
    const status = await send(system).finally(() => {
      result.answer_ms = performance.now() - startedAt;
    });
    if (status !== expected) throw new Error(`The answer was ${status}, not ${expected}`);
  };
  await Promise.all([probe(), request()]);
  return result;
}

/** Single requests that are small to send and costly to read. */
export async function heavyRequests(lab) {
  if (!lab.wants('hookjet')) return { figures: [], runs: {} };
  const [system] = await lab.use([{ system: 'hookjet' }]);
  const profile = { extends: 'standard', event_types: CHECKED_TYPES };
  await callApi(system, '/v1/profiles/checked', profile, 'PUT');
  await callApi(system, '/v1/workspaces/checked', { profile: 'checked' }, 'PUT');

  const all = requests();
  const runs = await interleave(lab, Object.keys(all), async (name) => {
    await lab.settle();
    const result = await measure(system, ...all[name]);
    lab.say(describe(name, result));
    return result;
  });
  const figures = Object.entries(runs).flatMap(([name, each]) => [
    ...figure(`${name}: answered`, medianOf(each, 'answer_ms'), 'ms', { atMost: 1000 }),
    ...figure(`${name}: a neighbour waited`, medianOf(each, 'neighbour_ms'), 'ms'),
    ...figure(`${name}: memory grew`, Math.max(...each.map((run) => run.growth_mb)), 'MB'),
  ]);
  return { figures, runs };
}
