import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { sharedHookjet, startReceiver } from '../support';

const hookjet = sharedHookjet();

it.each([
  ['rest', ['rest-1', 'rest-2', 'rest-3']],
  ['grpc', ['grpc-1', 'grpc-2', 'grpc-3']],
  ['nats', ['nats-1']],
])('examples/%s.mjs runs, and its events arrive', async (name, invoices) => {
  const receiver = await startReceiver();
  try {
    const workspace = await hookjet.api.createWorkspace();
    await workspace.createEndpoint({ url: receiver.url });
    const { token } = await hookjet.api.createProducerKey();
    const script = join(__dirname, '../../examples', `${name}.mjs`);
    const env = {
      HOOKJET_URL: hookjet.url,
      HOOKJET_NATS_URL: hookjet.natsProducerUrl,
      HOOKJET_KEY: token,
    };
    await promisify(execFile)(process.execPath, [script, workspace.id, hookjet.grpcAddress], {
      env,
    });

    const requests = await receiver.waitFor(invoices.length);
    expect(requests.map((request) => request.json().data.invoice).sort()).toEqual(invoices);
  } finally {
    await receiver.close();
  }
});
