// Publishes with the producer client:
//   HOOKJET_KEY=... node examples/rest.mjs WORKSPACE
import { HookjetClient } from 'hookjet';

const workspace = process.argv[2] ?? 'demo';
const hookjet = new HookjetClient({
  url: process.env.HOOKJET_URL ?? 'http://127.0.0.1:8470',
  key: process.env.HOOKJET_KEY,
});

const invoicePaid = (invoice) => ({ workspace, type: 'invoice.paid', data: { invoice } });

console.log(await hookjet.publish(invoicePaid('rest-1')));

const results = await hookjet.publishBatch([invoicePaid('rest-2'), invoicePaid('rest-3')]);
console.log(results);
if (results.some((result) => 'error' in result)) process.exitCode = 1;
