import {
  createAuthority,
  issueClientCertificate,
  sharedHookjet,
  startReceiver,
  succeeded,
} from '../support';

const { api } = sharedHookjet();
const MASK = '********';
const elsewhere = 'https://other.test/';

async function setUp(fields: object) {
  const workspace = await api.createWorkspace();
  const { id } = await workspace.createEndpoint({ url: 'https://hooks.test/', ...fields });
  const patch = (change: object) => api.patch(`${workspace.path}/endpoints/${id}`, change);
  const faultsOf = async (change: object) => {
    const { status, body } = await patch(change);
    expect([status, /mask|`/i.test(body.detail)]).toEqual([422, false]);
    return body.errors.map(({ location, part }) => (part ? `${location} (${part})` : location));
  };
  return { workspace, patch, faultsOf };
}

test("a header's fault is in its name or its value, under the name as it was given", async () => {
  const { faultsOf } = await setUp({ headers: { Stored: 'secret' } });
  const cases: [object, string][] = [
    [{ 'X Key:': 'a' }, 'headers.X Key: (name)'],
    [{ '': 'a' }, 'headers. (name)'],
    [{ ' Host ': 'a' }, 'headers. Host  (name)'],
    [{ A: 'a', 'a ': 'b' }, 'headers.a  (name)'],
    [{ 'X-Key': 'clé' }, 'headers.X-Key (value)'],
    [{ 'X-Key': 'a\0' }, 'headers.X-Key (value)'],
    [{ Renamed: MASK }, 'headers.Renamed (value)'],
  ];
  for (const [headers, fault] of cases) expect(await faultsOf({ headers })).toEqual([fault]);
  expect(await faultsOf({ url: elsewhere, headers: { ' Stored': ` ${MASK} ` } })).toEqual([
    'headers. Stored (value)',
  ]);
});

test('an import says which part, too', async () => {
  const endpoints = [{ id: 'a', url: elsewhere, secret: 'whsec_c2hvcnQ=', headers: { A: 'é' } }];
  const { body } = await api.post('/v1/import', { workspaces: [{ id: 'never', endpoints }] });
  expect(body.errors).toMatchObject([
    { location: 'workspaces[0].endpoints[0].headers.A', part: 'value' },
  ]);
});

test('spaces around a pasted name or value are dropped', async () => {
  const receiver = await startReceiver();
  const { workspace, patch } = await setUp({
    url: receiver.url,
    headers: { ' A ': '\u00a0one\n' },
  });
  const saved = await succeeded(patch({ headers: { 'A\t': ` ${MASK}`, ' B': 'two\r\n' } }));
  await workspace.publish();
  const [request] = await receiver.waitFor(1);
  expect(saved.headers).toEqual({ A: MASK, B: MASK });
  expect(request.headers).toMatchObject({ a: 'one', b: 'two' });

  const oauth = { token_url: ` ${elsewhere} `, client_id: ' id ', client_secret: 's', scope: ' ' };
  expect((await succeeded(patch({ oauth }))).oauth).toMatchObject({ client_id: 'id', scope: null });
});

test('a fault of TLS names a field, and one part can be removed', async () => {
  const authority = await createAuthority();
  const { cert, key } = await issueClientCertificate(authority);
  const whole = { cert: `  ${cert}`, key: `\n ${key} `, ca: authority.cert };
  const { patch, faultsOf } = await setUp({ tls: whole });
  const after = async (tls: object) => (await succeeded(patch({ tls }))).tls;

  expect(await faultsOf({ tls: {} })).toEqual(['tls.cert']);
  expect(await faultsOf({ tls: { cert: ' ', key: '', ca: null } })).toEqual(['tls.cert']);
  expect(await faultsOf({ tls: { key } })).toEqual(['tls.cert']);
  expect(await faultsOf({ tls: { key: null } })).toEqual(['tls.key']);
  expect(await faultsOf({ url: elsewhere, tls: { ca: null } })).toEqual(['tls.key']);

  expect(await after({ ca: null })).toEqual({ cert: MASK, key: MASK, ca: null });
  expect(await faultsOf({ tls: { ca: MASK } })).toEqual(['tls.ca']);
  await after(whole);
  expect(await after({ cert: null, key: null, ca: MASK })).toEqual({
    cert: null,
    key: null,
    ca: MASK,
  });
});
