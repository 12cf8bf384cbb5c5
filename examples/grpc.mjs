// Publishes over gRPC, first one event and then a stream:
//   HOOKJET_KEY=... node examples/grpc.mjs WORKSPACE [HOST:PORT]
import { randomUUID } from 'node:crypto';
import { createRequire } from 'node:module';
import { Readable } from 'node:stream';
import { promisify } from 'node:util';
import grpc from '@grpc/grpc-js';
import { loadSync } from '@grpc/proto-loader';

const [workspace = 'demo', address = '127.0.0.1:8471'] = process.argv.slice(2);

const proto = createRequire(import.meta.url).resolve('hookjet/proto/hookjet/v1/events.proto');
const { Events } = grpc.loadPackageDefinition(loadSync(proto, { keepCase: true })).hookjet.v1;
const events = new Events(address, grpc.credentials.createInsecure());

const metadata = new grpc.Metadata();
metadata.set('authorization', `Bearer ${process.env.HOOKJET_KEY}`);

const invoicePaid = (invoice) => ({
  workspace,
  type: 'invoice.paid',
  id: randomUUID(),
  data: Buffer.from(JSON.stringify({ invoice })),
});

console.log(await promisify(events.Publish).call(events, invoicePaid('grpc-1'), metadata));

// Piping slows the source down whenever Hookjet does. Results come in the order of the events.
const stream = events.PublishStream(metadata);
Readable.from(['grpc-2', 'grpc-3'].map(invoicePaid)).pipe(stream);
for await (const result of stream) {
  console.log(result);
  if (result.error) process.exitCode = 1;
}

events.close();
