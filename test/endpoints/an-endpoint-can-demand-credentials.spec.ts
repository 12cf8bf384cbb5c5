import {
  createAuthority,
  issueClientCertificate,
  issueServerCertificate,
  sharedHookjet,
  startReceiver,
  uniqueName,
} from '../support';

const hookjet = sharedHookjet();
const { api } = hookjet;
const MASK = '********';

/** A new endpoint, and a way to send it an event and read the only attempt. */
async function endpointWith(fields) {
  const workspace = await api.createWorkspace({ profile: { retry: { delays: [] } } });
  const endpoint = await workspace.createEndpoint(fields);
  const attempt = async () => {
    const { id } = await workspace.publish();
    const ended = ({ state }) => state === 'succeeded' || state === 'dead';
    return (await workspace.waitForDelivery({ event_id: id }, ended)).attempts[0];
  };
  return { workspace, endpoint, attempt };
}

const echo = ({ headers }) => ({ body: JSON.stringify(headers) });

test.concurrent('custom headers arrive, and are shown nowhere even if echoed', async () => {
  const secret = uniqueName('secret');
  const receiver = await startReceiver({ reply: echo });
  const { endpoint, attempt } = await endpointWith({
    url: receiver.url,
    headers: { 'X-Key': secret },
  });
  const logged = await attempt();

  expect(receiver.requests[0].headers['x-key']).toBe(secret);
  expect(endpoint.headers).toEqual({ 'X-Key': MASK });
  expect(logged.request_headers['X-Key']).toBe(MASK);
  expect(logged.response_excerpt).toContain(`"x-key":"${MASK}"`);
  expect(JSON.stringify([endpoint, logged]) + hookjet.output()).not.toContain(secret);
});

test.concurrent.each([
  ['Webhook-Signature', 'v1,forged'],
  ['content-length', '0'],
  ['X-Key', 'a\r\nX-Other: b'],
])('the header %s with %j is refused', async (name, value) => {
  const workspace = await api.createWorkspace();
  const endpoint = { url: 'http://hooks.test/', headers: { [name]: value } };
  const { status, body } = await api.post(`${workspace.path}/endpoints`, endpoint);
  expect([status, body.errors[0].location]).toEqual([422, `headers.${name}`]);
});

test.concurrent('an OAuth token is reused, and renewed on 401 within the attempt', async () => {
  let valid = 'first-token';
  const issuer = await startReceiver({
    reply: () => ({ body: JSON.stringify({ access_token: valid, expires_in: 3600 }) }),
  });
  const receiver = await startReceiver({
    reply: (request) => (request.headers.authorization === `Bearer ${valid}` ? echo(request) : 401),
  });
  const oauth = {
    token_url: issuer.url,
    client_id: 'app',
    client_secret: 's3cret',
    scope: 'a b',
    audience: 'c',
  };
  const { attempt } = await endpointWith({ url: receiver.url, oauth });

  await Promise.all([attempt(), attempt()]);
  expect(issuer.requests).toMatchObject([
    {
      headers: { authorization: `Basic ${btoa('app:s3cret')}` },
      text: 'grant_type=client_credentials&scope=a+b&audience=c',
    },
  ]);

  valid = 'second-token';
  const renewed = await attempt();
  expect(renewed).toMatchObject({ response_status: 200, request_headers: { authorization: MASK } });
  expect(JSON.stringify(renewed)).not.toContain(valid);
  expect([issuer.requests.length, receiver.requests.length]).toEqual([2, 4]);
});

test.concurrent("mutual TLS presents each endpoint's own certificate, and no other's", async () => {
  const authority = await createAuthority();
  const ca = authority.cert;
  const { url, requests } = await startReceiver({
    hostname: 'hooks.test',
    tls: { ...(await issueServerCertificate(authority)), clientCa: ca },
  });
  const codeWith = async (tls) => (await (await endpointWith({ url, tls })).attempt()).error_code;

  for (const name of ['Ann', 'Bob']) {
    expect(await codeWith({ ...(await issueClientCertificate(authority, name)), ca })).toBeNull();
  }
  const withoutCa = await issueClientCertificate(authority);
  expect(await Promise.all([{ ca }, withoutCa].map(codeWith))).toEqual([
    'failed_tls',
    'failed_tls',
  ]);
  expect(requests.map(({ clientName }) => clientName)).toEqual(['Ann', 'Bob']);
});

test.concurrent(
  'a private authority for the receiver leaves a public token server usable',
  async () => {
    const authority = await createAuthority();
    const receiver = await startReceiver({ tls: await issueServerCertificate(authority) });
    const issuer = await startReceiver({
      tls: await issueServerCertificate(hookjet.authority),
      reply: { body: '{"access_token":"token"}' },
    });
    const oauth = { token_url: issuer.url, client_id: 'app', client_secret: 's3cret' };
    const { attempt } = await endpointWith({
      url: receiver.url,
      oauth,
      tls: { ca: authority.cert },
    });
    expect(await attempt()).toMatchObject({ error_code: null });
  },
);
