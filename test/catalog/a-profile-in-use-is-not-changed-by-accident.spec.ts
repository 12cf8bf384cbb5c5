import { sharedHookjet, succeeded, type Json } from '../support';

const hookjet = sharedHookjet();
const { api } = hookjet;
// Never sent to.
const url = `${hookjet.opsUrl}/hook`;

const catalog = (...names: string[]) => ({ event_types: names.map((name) => ({ name })) });
const put = (name: string, document: object, query = '') =>
  api.put(`/v1/profiles/${name}${query}`, document);
const fieldsOf = ({ body }: Json) => body.changes?.map(({ field }) => field);

const ACME = {
  headers: { 'webhook-signature': null, 'Acme-Signature': '{signatures}' },
  log_retention: '365d',
};

test('a document that leaves fields out is refused with what it would change, unless forced', async () => {
  const profile = await api.createProfile(ACME);
  await api.createWorkspace({ profile });
  const stored = () => succeeded(api.get(`/v1/profiles/${profile}`));

  const { status, body } = await put(profile, { timeout: '5s' });
  expect([status, body.code]).toEqual([409, 'PROFILE_IN_USE']);
  expect(body.changes).toEqual([
    { profile, field: 'headers.webhook-signature', from: null, to: '{signatures}' },
    { profile, field: 'headers.acme-signature', from: '{signatures}', to: null },
    { profile, field: 'log_retention', from: '365d', to: '30d' },
  ]);
  expect((await put(profile, { timeout: '5s' }, '?force=false')).status).toBe(409);
  expect((await put(profile, { timeout: '5s' }, '?force=yes')).status).toBe(422);
  expect(await stored()).toMatchObject({ timeout: '15s', log_retention: '365d' });

  await succeeded(put(profile, { timeout: '5s' }, '?force=true'));
  expect(await stored()).toMatchObject({ timeout: '5s', log_retention: '30d' });
});

test.each([
  ['signature.hash', {}, { signature: { hash: 'sha512' } }],
  ['secret.prefix', { secret: { prefix: 'acme_' } }, {}],
  ['envelope', {}, { envelope: { id: null } }],
  ['workspace_envelope', {}, { workspace_envelope: { scope: '{scope}' } }],
  ['log_retention', { extends: 'standard' }, { log_retention: '719h' }],
])('a change of %s is refused', async (field, before, after) => {
  const profile = await api.createProfile(before);
  await api.createWorkspace({ profile });
  expect(fieldsOf(await put(profile, after))).toEqual([field]);
});

test.each([
  ['https_only', { https_only: true }, { https_only: false }],
  ['manual_retry.scope', { manual_retry: { scope: 'retry' } }, { manual_retry: { scope: null } }],
  [
    'replay.operator_only',
    { replay: { operator_only: true } },
    { replay: { operator_only: false } },
  ],
  [
    'endpoints.admins_only',
    { endpoints: { admins_only: true } },
    { endpoints: { admins_only: false } },
  ],
  [
    'endpoints.follow_key',
    { endpoints: { follow_key: true } },
    { endpoints: { follow_key: false } },
  ],
])('%s is lifted only by name', async (field, set, lifted) => {
  const profile = await api.createProfile(set);
  await api.createWorkspace({ profile });
  expect(fieldsOf(await put(profile, { timeout: '5s' }))).toEqual([field]);
  await succeeded(put(profile, lifted));
});

test('a type cannot be dropped while an endpoint names it', async () => {
  const profile = await api.createProfile({});
  const ws = await api.createWorkspace({ profile });
  await ws.createEndpoint({ url, event_types: ['order.paid', 'user.*'] });

  const { body } = await put(profile, catalog('order.created'));
  expect(body.changes?.map(({ from }) => from)).toEqual(['order.paid', 'user.*']);
  await succeeded(put(profile, catalog('order.paid', 'order.created', 'user.added', 'user.left')));
  await succeeded(put(profile, catalog('order.paid', 'user.left')));
  expect(fieldsOf(await put(profile, catalog('user.left')))).toEqual(['event_types']);
});

test('a profile is in use through those that extend it, and through one endpoint', async () => {
  const parent = await api.createProfile(ACME);
  const child = await api.createProfile({ extends: parent, log_retention: '7d' });
  const grandchild = await api.createProfile({ extends: child });
  await (await api.createWorkspace()).createEndpoint({ url, profile: grandchild });

  const { body } = await put(parent, { log_retention: '365d' });
  expect(body.changes).toMatchObject([{ profile: grandchild }, { profile: grandchild }]);
  // The retention that is in use is the child's own.
  await succeeded(put(parent, { ...ACME, log_retention: '1d' }));
});

test('what harms nobody needs no force', async () => {
  const profile = await api.createProfile({ signature: { hash: 'sha512' } });
  await succeeded(put(profile, ACME));
  await api.createWorkspace({ profile });

  await succeeded(put(profile, await succeeded(api.get(`/v1/profiles/${profile}`))));
  await succeeded(put(profile, { ...ACME, log_retention: '8760h' }));
  await succeeded(put(profile, { ...ACME, timeout: '5s', log_retention: '400d' }));
});

test('the terminal lists the changes, and takes --force', async () => {
  const profile = await api.createProfile(ACME);
  const ws = await api.createWorkspace({ profile });
  await ws.createEndpoint({ url });
  const run = (...options: string[]) =>
    hookjet.run(['profiles', 'put', profile, '-', ...options], { input: '{"timeout": "5s"}' });

  const { code, stderr } = await run();
  expect(code).toBe(1);
  expect(stderr).toMatch(/log_retention: would change from "365d" to "30d"[^]*--force/);
  const forced = await Promise.all([
    run('--force'),
    hookjet.run(['workspaces', 'put', ws.id, '--profile', 'standard', '--force']),
  ]);
  expect(forced.map(({ code }) => code)).toEqual([0, 0]);
});
