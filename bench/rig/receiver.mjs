// The receiver's process: it answers at once, and notes when each expected delivery first came.
import { createHmac } from 'node:crypto';
import net from 'node:net';
import tls from 'node:tls';
import { serve } from './children.mjs';
import { FAILED, OK, onMessages, originOf } from './http-messages.mjs';
import { FAILING_SLOT, HANGING_SLOT, MARK, now, SECRET } from './traffic.mjs';

const MARK_BYTES = Buffer.from(MARK);
const KEY = Buffer.from(SECRET.slice('whsec_'.length), 'base64');
const SLOT_AT = 'POST /'.length;

/** A run fails once nothing new has come for this long. It outlasts a probe and a first retry. */
const STALL_MS = 45_000;
/** Checking every signature would take CPU from the sender. */
const VERIFY_EVERY = 256;

const expected = new Map();
const open = new Set();
const hanging = new Set();
let lastNews = 0;
const mode = { faulty: false, revived: false };

function isSigned(head, body) {
  const header = (name) => new RegExp(`\\r\\nwebhook-${name}: *([^\\r]*)`, 'i').exec(head)?.[1];
  const mac = createHmac('sha256', KEY)
    .update(`${header('id')}.${header('timestamp')}.`)
    .update(body);
  return header('signature') === `v1,${mac.digest('base64')}`;
}

/** False if this attempt is to fail. */
function note(head, body, slot) {
  const at = body.indexOf(MARK_BYTES) + MARK_BYTES.length;
  const mark = Number(body.toString('latin1', at, at + 12));
  const series = expected.get(Math.floor(mark / 1e8));
  if (!series) return true;
  const index = (mark % 1e8) * series.copies + (series.copies > 1 ? slot : 0);
  if (series.arrivals[index] > 0) {
    series.duplicates++;
    return true;
  }
  // Each thousand events shifts the choice, so that the failures are spread over all endpoints.
  if (
    series.failed?.[index] === 0 &&
    (index + Math.floor(index / 1000)) % series.failsEvery === 0
  ) {
    series.failed[index] = 1;
    return false;
  }
  series.arrivals[index] = series.lastAt = lastNews = now();
  if (series.received++ % VERIFY_EVERY === 0 && !isSigned(head, body)) series.badSignatures++;
  if (series.received === series.count) series.onComplete?.();
  return true;
}

function attend(socket) {
  for (const series of expected.values()) series.connections++;
  open.add(socket.once('close', () => open.delete(socket)));
  socket.setNoDelay(true).on('error', () => socket.destroy());
  onMessages(socket, (head, body) => {
    const slot = Number(head[SLOT_AT]);
    if (mode.faulty && slot === HANGING_SLOT) return void hanging.add(socket);
    if (mode.faulty && slot === FAILING_SLOT) return void socket.write(FAILED);
    socket.write(note(head, body, slot) ? OK : FAILED);
  });
}

serve({
  listen: async (certificate) => ({
    http: await originOf('http', net.createServer(attend)),
    https: await originOf('https', tls.createServer(certificate, attend)),
    dead: await originOf(
      'http',
      net.createServer((socket) => (mode.revived ? attend(socket) : socket.resetAndDestroy())),
    ),
  }),

  setMode(change) {
    Object.assign(mode, change);
    for (const socket of hanging) socket.destroy();
    hanging.clear();
  },

  closeConnections() {
    for (const socket of open) socket.end();
  },

  expect({ series, events, copies, count, failsEvery }) {
    const arrivals = new Float64Array(events * copies);
    expected.set(series, {
      arrivals,
      copies,
      count,
      failsEvery,
      failed: failsEvery && new Uint8Array(arrivals.length),
      received: 0,
      duplicates: 0,
      connections: 0,
      badSignatures: 0,
      lastAt: 0,
    });
  },

  /** What has come so far, for a run in which deliveries may be missing. */
  peek({ series }) {
    const { arrivals, badSignatures } = expected.get(series);
    if (badSignatures > 0) throw new Error(`${badSignatures} sampled signatures did not verify`);
    return arrivals;
  },

  forget: ({ series }) => expected.delete(series),

  /** Resolves when the whole series has come, and rejects if it does not. */
  async collect({ series: number, withArrivals }) {
    const series = expected.get(number);
    const since = now();
    let watch;
    await new Promise((resolve) => {
      series.onComplete = resolve;
      watch = setInterval(() => now() - Math.max(since, lastNews) > STALL_MS && resolve(), 1000);
      if (series.received === series.count) resolve();
    });
    clearInterval(watch);
    expected.delete(number);
    const { count, received, duplicates, connections, badSignatures, lastAt, arrivals } = series;
    if (received !== count)
      throw new Error(`${count - received} of ${count} deliveries never arrived`);
    if (badSignatures > 0) throw new Error(`${badSignatures} sampled signatures did not verify`);
    return { duplicates, connections, lastAt, arrivals: withArrivals ? arrivals : undefined };
  },
});
