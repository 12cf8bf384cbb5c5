import { randomBytes } from 'node:crypto';
import {
  issueClientCertificate,
  sharedHookjet,
  startReceiver,
  succeeded,
  until,
  type Receiver,
} from '../support';
import { tablesHolding } from '../support/dump';

const hookjet = sharedHookjet();
const { api } = hookjet;
const hush = () => randomBytes(16).toString('hex');

let receiver: Receiver;
let tokenServer: Receiver;
beforeAll(async () => {
  receiver = await startReceiver();
  tokenServer = await startReceiver({
    reply: { body: '{"access_token":"granted","token_type":"Bearer"}' },
  });
});
afterAll(() => Promise.all([receiver.close(), tokenServer.close()]));

test('no secret or token is in Postgres, the log, the metrics or a later answer', async () => {
  const ws = await api.createWorkspace();
  const admin = await ws.createMember({ admin: true });
  const producer = await api.createProducerKey({ workspaces: [ws.id] });
  const { cert, key } = await issueClientCertificate(hookjet.authority, 'sender');
  const [header, clientSecret, name] = [hush(), hush(), hush()];
  const oauth = { token_url: tokenServer.url, client_id: 'me', client_secret: clientSecret };
  const { id, secret } = await ws.createEndpoint({
    url: receiver.url,
    name,
    headers: { 'X-Key': header },
    oauth,
    tls: { cert, key },
  });
  const rotated = await succeeded(admin.api.post(`${ws.path}/endpoints/${id}/rotate-secret`));
  expect((await admin.api.post(`${ws.path}/endpoints/${id}/secret`)).body).toEqual({
    secret: rotated.secret,
  });
  await succeeded(api.as(producer.token).post('/v1/events', ws.event()));
  const delivery = await ws.waitForDelivery({ state: 'succeeded' });

  const secrets = [secret, rotated.secret].map((text) => text.replace('whsec_', ''));
  secrets.push(
    header,
    clientSecret,
    key.split('\n')[2],
    admin.token,
    producer.token,
    hookjet.operatorKey,
  );
  expect(await tablesHolding(hookjet, name)).toEqual(['audit_entries', 'endpoints']);
  expect(await tablesHolding(hookjet, ...secrets)).toEqual([]);

  const paths = ['endpoints', `endpoints/${id}`, 'keys', 'audit-log', `deliveries/${delivery.id}`];
  const answers = await Promise.all(
    [...paths.map((path) => `${ws.path}/${path}`), '/v1/producer-keys'].map((path) =>
      succeeded(api.get(path)),
    ),
  );
  const visible = JSON.stringify(answers) + hookjet.output() + (await hookjet.ops('/metrics')).text;
  expect(secrets.filter((each) => visible.includes(each))).toEqual([]);
});

test('a masked value that is sent back keeps the real one', async () => {
  const ws = await api.createWorkspace();
  const [header, clientSecret] = [hush(), hush()];
  const created = await ws.createEndpoint({
    url: `${receiver.origin}/masked`,
    headers: { 'X-Key': header, 'X-Dropped': 'x' },
    oauth: {
      token_url: `${tokenServer.origin}/masked`,
      client_id: 'me',
      client_secret: clientSecret,
    },
  });
  const path = `${ws.path}/endpoints/${created.id}`;
  const mask = created.headers['X-Key'];
  await succeeded(
    api.patch(path, {
      headers: { 'x-key': mask, 'X-New': 'new' },
      oauth: created.oauth,
      tls: created.tls,
    }),
  );
  await ws.publish();

  const where = ({ target }: { target: string }) => target === '/masked';
  const [{ headers }] = await receiver.waitFor(1, { where });
  expect([headers['x-key'], headers['x-new'], headers['x-dropped']]).toEqual([
    header,
    'new',
    undefined,
  ]);
  const [grant] = await tokenServer.waitFor(1, { where });
  expect(grant.headers.authorization).toBe(`Basic ${btoa(`me:${clientSecret}`)}`);

  const faultOf = async (change: object) => (await api.patch(path, change)).body.errors[0].location;
  expect(await faultOf({ headers: { 'X-Never-Set': mask } })).toBe('headers.X-Never-Set');
  expect(await faultOf({ oauth: { ...created.oauth, token_url: receiver.url } })).toBe(
    'oauth.client_secret',
  );
  expect((await api.patch(path, { headers: null, oauth: null })).body).toEqual(
    expect.objectContaining({ headers: {}, oauth: null }),
  );
});

test('another origin gets no credentials that were not given for it', async () => {
  const ws = await api.createWorkspace({ profile: { verify_url: true } });
  const second = await ws.createMember({ admin: true });
  const elsewhere = await startReceiver({
    reply: (request) => ({ body: request.json().challenge ?? '' }),
  });
  const { cert, key } = await issueClientCertificate(hookjet.authority, 'sender');
  const oauth = { token_url: tokenServer.url, client_id: 'me', client_secret: hush() };
  const created = await ws.createEndpoint({
    url: receiver.url,
    headers: { 'X-Key': hush() },
    oauth,
    tls: { cert, key },
    skip_verification: true,
  });
  const path = `${ws.path}/endpoints/${created.id}`;
  const move = (fields = {}) => second.api.patch(path, { url: elsewhere.url, ...fields });
  const faultsOf = async (fields?: object) =>
    (await move(fields)).body.errors?.map(({ location }) => location);

  const all = ['headers.X-Key', 'oauth.client_secret', 'tls.key'];
  expect(await faultsOf()).toEqual(all);
  expect(
    await faultsOf({ headers: created.headers, oauth: created.oauth, tls: created.tls }),
  ).toEqual(all);
  expect(await faultsOf({ headers: null, tls: null })).toEqual(['oauth.client_secret']);
  expect(elsewhere.requests).toEqual([]);

  const samePlace = `${receiver.origin.toUpperCase()}/moved`;
  await succeeded(api.patch(path, { url: samePlace, skip_verification: true }));
  await succeeded(move({ headers: { 'X-Key': 'fresh' }, oauth, tls: null }));
  expect(elsewhere.requests).toMatchObject([
    { headers: { 'x-key': 'fresh', authorization: 'Bearer granted' } },
  ]);
  await elsewhere.close();
});

test('a token URL needs HTTPS unless it is known to be in an allowed network', async () => {
  const ws = await api.createWorkspace();
  const oauthAt = (token_url: string) => ({ token_url, client_id: 'me', client_secret: hush() });
  // The tests' resolver knows no such name.
  const oauth = oauthAt('http://auth.invalid/token');
  const { id } = await ws.createEndpoint({
    url: receiver.url,
    oauth: oauthAt('https://auth.invalid/token'),
  });
  await ws.createEndpoint({ url: receiver.url, oauth: oauthAt('http://auth.test/token') });

  for (const { body } of [
    await api.post(`${ws.path}/endpoints`, { url: receiver.url, oauth }),
    await api.patch(`${ws.path}/endpoints/${id}`, { oauth }),
  ]) {
    expect(body).toMatchObject({
      code: 'HTTPS_REQUIRED',
      errors: [{ location: 'oauth.token_url' }],
    });
  }
});

test("the audit log has only the origin of an endpoint's URL", async () => {
  const ws = await api.createWorkspace();
  const gone = await startReceiver({ reply: 410 });
  const [inPath, inQuery] = [hush(), hush()];
  const url = `${gone.origin}/${inPath}?token=${inQuery}`;
  const user_id = await ws.createUser();
  await ws.createEndpoint({ url, user_id });
  const { id } = await ws.createEndpoint({ url });
  const path = `${ws.path}/endpoints/${id}`;
  await succeeded(api.post(`${path}/secret`));
  await succeeded(api.post(`${path}/rotate-secret`));
  await succeeded(api.patch(path, { url: `${gone.origin}?${inQuery}` }));
  await ws.publish();
  await until(async () => (await ws.endpoint(id)).status === 'disabled');
  await succeeded(api.delete(path));
  await succeeded(api.delete(`${ws.path}/users/${user_id}`));

  const entries = await api.list(`${ws.path}/audit-log`);
  expect(entries.flatMap(({ details }) => details.url ?? [])).toEqual(Array(8).fill(gone.origin));
  expect(await tablesHolding(hookjet, inPath, inQuery)).toEqual([]);
  await gone.close();
});

test('an Ed25519 endpoint shows only its public key', async () => {
  const ws = await api.createWorkspace();
  const created = await ws.createEndpoint({ url: receiver.url, signature: 'ed25519' });
  const path = `${ws.path}/endpoints/${created.id}`;
  const answers = [
    created,
    await succeeded(api.post(`${path}/secret`)),
    await succeeded(api.post(`${path}/rotate-secret`)),
  ];
  for (const { secret, public_key } of answers)
    expect([secret, public_key.slice(0, 5)]).toEqual([undefined, 'whpk_']);
  expect(answers[2].public_key).not.toBe(created.public_key);
});
