import { issueServerCertificate, sharedHookjet, startReceiver } from '../support';

const { api, authority } = sharedHookjet();

async function deliver(urlAt, options = {}) {
  const receiver = await startReceiver(options);
  const workspace = await api.createWorkspace();
  await workspace.createEndpoint({ url: urlAt(receiver.port) });
  await workspace.publish();
  const [request] = await receiver.waitFor();
  return { request, port: receiver.port };
}

test.concurrent.each(['/h?a=1&a=2&b=', "/a/../b//%7e?q='x'&", '/h?'])(
  'the request target %s arrives unchanged',
  async (target) => {
    const { request } = await deliver((port) => `http://127.0.0.1:${port}${target}`);
    expect(request.target).toBe(target);
  },
);

test.concurrent.each([
  ['my_app.test', 'my_app.test'],
  ['bücher.test', 'xn--bcher-kva.test'],
  ['localhost', 'localhost'],
])('the host %s is reached', async (written, sent) => {
  const { request, port } = await deliver((port) => `http://${written}:${port}/`);
  expect(request.headers.host).toBe(`${sent}:${port}`);
});

test.concurrent('letter case in scheme and host, and spaces around, do not matter', async () => {
  const tls = await issueServerCertificate(authority, ['host.test']);
  const { request } = await deliver((port) => `  HTTPS://Host.test:${port}/Hook \n`, { tls });
  expect(request.target).toBe('/Hook');
});

test.concurrent.each([
  ['http://ann:hunter2@hooks.test/', 'CREDENTIALS_IN_URL', '`headers`'],
  ['ftp://hooks.test/', 'UNSUPPORTED_SCHEME', 'http://'],
  ['http://hooks.test:99999/', 'INVALID_URL', 'not valid'],
])('%s is refused as %s', async (url, code, hint) => {
  const workspace = await api.createWorkspace();
  const { status, body, text } = await api.post(`${workspace.path}/endpoints`, { url });
  expect([status, body.code]).toEqual([422, code]);
  expect(body.errors).toEqual([{ location: 'url', message: expect.stringContaining(hint) }]);
  expect(text).not.toContain('hunter2');
  expect(await api.list(`${workspace.path}/endpoints`)).toEqual([]);
});
