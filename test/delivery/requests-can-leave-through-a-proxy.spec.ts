import {
  closeLater,
  issueServerCertificate,
  startProxy,
  startReceiver,
  startStack,
} from '../support';

let stack, hookjet, proxy;

beforeAll(async () => {
  stack = await startStack({ HOOKJET_ALLOW_NETWORKS: '127.0.0.1/32', HOOKJET_PARTITIONS: '1' });
  proxy = await startProxy(await issueServerCertificate(stack.authority));
  closeLater(() => proxy.close());
  hookjet = await stack.startApp('up', { HOOKJET_PROXY_URL: proxy.url });
});

async function endpointAt(options, profile = {}) {
  const receiver = await startReceiver({
    hostname: 'hooks.test',
    answerChallenges: true,
    ...options,
  });
  const workspace = await hookjet.api.createWorkspace({ profile });
  await workspace.createEndpoint({ url: receiver.url });
  const tunnels = () => proxy.tunnels.filter((tunnel) => tunnel.endsWith(`:${receiver.port}`));
  return { receiver, workspace, tunnels };
}

test.each(['http', 'https'])('%s goes by a tunnel to the checked address', async (scheme) => {
  const tls =
    scheme === 'https' ? await issueServerCertificate(stack.authority, ['hooks.test']) : undefined;
  const { receiver, workspace, tunnels } = await endpointAt({ tls }, { verify_url: true });
  await workspace.publish();
  const [{ headers }] = await receiver.waitFor();

  expect(receiver.challenges).toHaveLength(1);
  expect(tunnels()).toEqual(Array(receiver.connections).fill(`127.0.0.1:${receiver.port}`));
  expect(headers.host).toBe(`hooks.test:${receiver.port}`);
  expect(headers).not.toHaveProperty('proxy-authorization');
});

test('the proxy is never asked for an address that the guard refuses', async () => {
  const { workspace, tunnels } = await endpointAt({ hostname: 'turncoat.test' });
  stack.resolver.set('turncoat.test', ['127.0.0.2']);
  await workspace.publish();
  const { attempts } = await workspace.waitForDelivery({ state: 'failed' });
  expect([attempts[0].error_code, tunnels()]).toEqual(['private_uri', []]);
});

test('nothing goes around a proxy that is away', async () => {
  const { receiver, workspace } = await endpointAt({});
  await proxy.close();
  await workspace.publish();
  const { attempts } = await workspace.waitForDelivery({ state: 'failed' });
  expect([attempts[0].error_code, receiver.connections]).toEqual(['destination_unreachable', 0]);
});
