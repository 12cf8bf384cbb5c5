// Publishes with a plain NATS request, as the user who can do nothing else. With `hookjet up`, the
// URL is `nats_producer_url` in .hookjet/running.json.
//   HOOKJET_KEY=... HOOKJET_NATS_URL=nats://producer:PASSWORD@HOST:PORT node examples/nats.mjs WORKSPACE
import { randomUUID } from 'node:crypto';
import { connect, headers } from 'nats';

const workspace = process.argv[2] ?? 'demo';

const url = new URL(process.env.HOOKJET_NATS_URL ?? 'nats://127.0.0.1:4222');
const [user, pass] = [url.username, url.password].map(decodeURIComponent);
const nats = await connect({ servers: url.host, ...(pass ? { user, pass } : { token: user }) });

const header = headers();
header.set('Authorization', `Bearer ${process.env.HOOKJET_KEY}`);

// With an id, a request that timed out can be sent again safely.
const event = { workspace, type: 'invoice.paid', id: randomUUID(), data: { invoice: 'nats-1' } };
const reply = await nats.request('hookjet.publish', JSON.stringify(event), {
  headers: header,
  timeout: 10_000,
});

const result = reply.json();
console.log(result);
if (result.error) process.exitCode = 1;

await nats.close();
