import { randomBytes } from 'node:crypto';
import {
  issueClientCertificate,
  sharedHookjet,
  startReceiver,
  succeeded,
  type Receiver,
} from './support';
import { tablesHolding } from './support/dump';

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
  expect(await tablesHolding(hookjet, name)).toEqual(['endpoints']);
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
