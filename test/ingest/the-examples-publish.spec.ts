import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { PROJECT_ROOT, sharedHookjet, startReceiver, succeeded } from '../support';
import { startLossyProxy } from '../support/lossy-proxy';

const hookjet = sharedHookjet();

/** A workspace with an endpoint, and a way to run an example as its producer. */
async function setUp(url = hookjet.url) {
  const receiver = await startReceiver();
  const workspace = await hookjet.api.createWorkspace();
  await workspace.createEndpoint({ url: receiver.url });
  const { token } = await hookjet.api.createProducerKey();
  const env = {
    PATH: process.env.PATH,
    HOOKJET_URL: url,
    HOOKJET_NATS_URL: hookjet.natsProducerUrl,
    HOOKJET_KEY: token,
  };
  return {
    ws: workspace.id,
    run: (file: string, ...args: string[]) =>
      promisify(execFile)(file, args, { env, cwd: PROJECT_ROOT }),
    invoices: async (count: number) =>
      (await receiver.waitFor(count)).map((request) => request.json().data.invoice).sort(),
  };
}

it.each([
  ['rest', ['rest-1', 'rest-2', 'rest-3']],
  ['grpc', ['grpc-1', 'grpc-2', 'grpc-3']],
  ['nats', ['nats-1']],
])('examples/%s.mjs runs, and its events arrive', async (name, expected) => {
  const { ws, run, invoices } = await setUp();
  await run(process.execPath, `examples/${name}.mjs`, ws, hookjet.grpcAddress);
  expect(await invoices(expected.length)).toEqual(expected);
});

it('examples/nest-service.ts publishes by REST, by a request and through a source', async () => {
  const { ws, run, invoices } = await setUp();
  const subject = `hookjet.sources.${ws}`;
  await succeeded(hookjet.api.put(`/v1/sources/${ws}`, { subject }));
  const example = ['-r', '@swc-node/register', 'examples/nest-service.ts'];
  const { stdout } = await run(process.execPath, ...example, ws, subject);
  expect(stdout.match(/duplicate: false/g)).toHaveLength(2);
  expect(await invoices(3)).toEqual(['nest-1', 'nest-2', 'nest-3']);
  await succeeded(hookjet.api.delete(`/v1/sources/${ws}?force=true`));
});

it('examples/producer.py repeats a lost request under its id, and never a refused one', async () => {
  const proxy = await startLossyProxy(hookjet.url, ['reset', 502]);
  const { ws, run, invoices } = await setUp(proxy.url);
  const { stdout } = await run('python3', 'examples/producer.py', ws);
  expect(JSON.parse(stdout)).toEqual({ id: proxy.requests[0].json().id, duplicate: true });
  expect(await invoices(1)).toEqual(['python-1']);

  await expect(run('python3', 'examples/producer.py', 'nowhere')).rejects.toThrow(
    'WORKSPACE_NOT_FOUND',
  );
  expect(proxy.requests).toHaveLength(4);
});
