import { createPublicKey, randomBytes, verify } from 'node:crypto';
import { Webhook } from 'standardwebhooks';
import { sharedHookjet, startReceiver, succeeded, until } from '../support';

const { api } = sharedHookjet();
let receiver;

beforeEach(async () => (receiver = await startReceiver()));
afterEach(() => receiver.close());

function madeWithSecret(signature, { secret }, { headers, body }) {
  const signedAt = new Date(headers['webhook-timestamp'] * 1000);
  return signature === new Webhook(secret).sign(headers['webhook-id'], signedAt, body);
}

function madeWithKey(signature, { public_key }, { headers, text }) {
  const x = Buffer.from(public_key.replace(/^whpk_/, ''), 'base64').toString('base64url');
  const key = createPublicKey({ key: { kty: 'OKP', crv: 'Ed25519', x }, format: 'jwk' });
  const content = Buffer.from(`${headers['webhook-id']}.${headers['webhook-timestamp']}.${text}`);
  return (
    signature.startsWith('v1a,') &&
    verify(null, content, key, Buffer.from(signature.slice(4), 'base64'))
  );
}

describe.each([
  ['hmac', madeWithSecret],
  ['ed25519', madeWithKey],
])('with %s', (signature, madeWith) => {
  async function setUp() {
    const document = { retry: { delays: ['50ms', '50ms'] }, timeout: '1m' };
    const profile = await api.createProfile(document);
    const workspace = await api.createWorkspace({ profile });
    const endpoint = await workspace.createEndpoint({ url: receiver.url, signature });
    const generations = [endpoint];
    const rotate = async (request?: object) => {
      generations.push(
        await succeeded(
          api.post(`${workspace.path}/endpoints/${endpoint.id}/rotate-secret`, request),
        ),
      );
      return Date.parse(generations.at(-1).previous_secret_expires_at);
    };
    const rotateAndOutlast = async () => {
      await succeeded(
        api.put(`/v1/profiles/${profile}`, { ...document, rotation_overlap: '300ms' }),
      );
      const expiry = await rotate();
      await until(() => Date.now() > expiry);
    };
    /** For each request, the generation of the secret behind each of its signatures. */
    const signers = () =>
      receiver.requests.map((request) =>
        request.headers['webhook-signature']
          .split(' ')
          .map((each) =>
            generations.findIndex((generation) => madeWith(each, generation, request)),
          ),
      );
    return { workspace, generations, rotate, rotateAndOutlast, signers };
  }

  test('each old secret signs for its own overlap, after the new one', async () => {
    const { workspace, rotate, rotateAndOutlast, signers } = await setUp();
    await workspace.publish();
    await receiver.waitFor(1);
    const expiry = await rotate();
    await workspace.publish();
    await receiver.waitFor(2);
    await rotateAndOutlast();
    await workspace.publish();
    await receiver.waitFor(3);

    expect(signers()).toEqual([[0], [1, 0], [2, 0]]);
    expect((expiry - Date.now()) / 3_600_000).toBeCloseTo(24, 1);
  });

  test('a second rotation keeps the first secret, until an overlap of 0s revokes them all', async () => {
    const { workspace, generations, rotate, signers } = await setUp();
    const shownExpiry = async () =>
      (await workspace.endpoint(generations[0].id)).previous_secret_expires_at;
    const first = await rotate();
    const second = await rotate({ overlap: '1h' });
    await workspace.publish();
    await receiver.waitFor(1);
    expect(signers()).toEqual([[2, 1, 0]]);
    expect((second - Date.now()) / 3_600_000).toBeCloseTo(1, 1);
    expect(Date.parse(await shownExpiry())).toBe(first);

    await rotate({ overlap: '0s' });
    await workspace.publish();
    await receiver.waitFor(2);
    expect([signers()[1], await shownExpiry()]).toEqual([[3], null]);
  });

  test('one old secret can be revoked, and the others sign on under the same ids', async () => {
    const { workspace, generations, rotate, signers } = await setUp();
    const path = `${workspace.path}/endpoints/${generations[0].id}`;
    const list = async () => (await succeeded(api.get(`${path}/secrets`))).data;
    const [original] = await list();
    const expiries = [await rotate({ overlap: '2h' }), await rotate({ overlap: '1h' })];
    const listed = await list();
    const [first, second, third] = generations.map(({ secret, public_key }, index) => ({
      id: index === 0 ? original.id : expect.any(String),
      current: index === 2,
      ending: (secret ?? public_key).replace(/=+$/, '').slice(-4),
      expires_at: index === 2 ? null : new Date(expiries[index]).toISOString(),
    }));
    expect(listed).toEqual([third, second, first]);

    const before = await api.get(path);
    expect((await api.delete(`${path}/secrets/${original.id}`)).status).toBe(204);
    await workspace.publish();
    await receiver.waitFor(1);
    const after = await api.get(path);
    expect(signers()).toEqual([[2, 1]]);
    expect(await list()).toEqual(listed.slice(0, 2));
    expect(after.body.previous_secret_expires_at).toBe(second.expires_at);
    expect(after.headers.etag).not.toBe(before.headers.etag);
  });

  test('each attempt of one delivery is signed with the secrets of its own time', async () => {
    const { workspace, rotate, rotateAndOutlast, signers } = await setUp();
    receiver.replyWith(['hang', 'hang', 200]);
    await workspace.publish();
    await receiver.waitFor(1);
    await rotate();
    receiver.release(500);
    await receiver.waitFor(2);
    await rotateAndOutlast();
    receiver.release(500);
    await receiver.waitFor(3);

    expect(signers()).toEqual([[0], [1, 0], [2, 0]]);
    expect(new Set(receiver.requests.map(({ text }) => text)).size).toBe(1);
  });
});

test('an Ed25519 endpoint shows its public key and never its private one', async () => {
  const workspace = await api.createWorkspace();
  const created = await workspace.createEndpoint({ url: receiver.url, signature: 'ed25519' });
  const path = `${workspace.path}/endpoints/${created.id}`;
  const answers = [
    await api.post(`${path}/secret`),
    await api.post(`${path}/rotate-secret`),
    await api.get(path),
  ];

  expect(created.public_key).toMatch(/^whpk_[A-Za-z0-9+/]{43}=$/);
  expect(answers.map(({ status }) => status)).toEqual([200, 200, 200]);
  expect(JSON.stringify([created, answers])).not.toContain('whsk_');
});

describe('a rotation', () => {
  async function setUp(profile?: string | object) {
    const workspace = await api.createWorkspace({ profile });
    const { id, secret } = await workspace.createEndpoint({ url: receiver.url });
    const path = `${workspace.path}/endpoints/${id}`;
    const rotate = (request?: object) => api.post(`${path}/rotate-secret`, request);
    return { workspace, id, path, secret, rotate };
  }
  const ownSecret = () => `whsec_${randomBytes(24).toString('base64')}`;

  test("takes one's own secret, and can then be repeated", async () => {
    const { workspace, secret: old, rotate } = await setUp();
    const secret = ownSecret();
    const first = await succeeded(rotate({ secret }));
    expect(first.secret).toBe(secret);
    expect(await succeeded(rotate({ secret }))).toEqual(first);

    await workspace.publish();
    const [request] = await receiver.waitFor(1);
    const [one, two, ...more] = request.headers['webhook-signature'].split(' ');
    expect([
      madeWithSecret(one, { secret }, request),
      madeWithSecret(two, { secret: old }, request),
      more,
    ]).toEqual([true, true, []]);
  });

  test('that cannot be done as asked is refused by name, and changes nothing', async () => {
    const { path, secret, rotate } = await setUp({
      headers: { 'webhook-signature': '{signature}' },
    });
    const requests = [
      { overlap: 'soon' },
      { overlap: '366d' },
      { overlap: 0 },
      { overlap: '1h' },
      { secret: '' },
      { secret: 'whsec_c2hvcnQ=' },
      { secret: 'not base64, though it is long enough' },
      { overlaps: '0s' },
    ];
    for (const request of requests) {
      const { status, body } = await rotate(request);
      expect([status, body.errors?.[0].location]).toEqual([422, Object.keys(request)[0]]);
    }
    expect((await api.post(`${path}/secret`)).body).toEqual({ secret });
  });

  test('is refused sooner than it drops a secret, when too many still sign', async () => {
    const { rotate } = await setUp();
    for (let count = 0; count < 10; count++) await succeeded(rotate());
    expect((await rotate()).body).toMatchObject({ status: 409, code: 'TOO_MANY_SECRETS' });
    await succeeded(rotate({ overlap: '0s' }));
    await succeeded(rotate());
  });

  test('is the only way to end the current secret, and only its holders see the list', async () => {
    const workspace = await api.createWorkspace();
    const [ann, admin] = [
      await workspace.createMember(),
      await workspace.createMember({ admin: true }),
    ];
    const reader = await workspace.createKey({ user_id: ann.id, read_only: true });
    const fields = { url: receiver.url, user_id: ann.id, previous_secret: 'whsec_c2hvcnQ=' };
    const path = `${workspace.path}/endpoints/${(await workspace.createEndpoint(fields)).id}/secrets`;
    const another = await workspace.createEndpoint(fields);
    await succeeded(api.patch(workspace.path, { webhooks_enabled: false }));
    const [current, old] = (await succeeded(ann.api.get(path))).data;
    const onBehalf = { headers: { 'x-on-behalf-of': ann.id } };

    const answers = [
      await api.as(reader.token).get(path),
      await admin.api.get(path),
      await admin.api.request('GET', path, undefined, onBehalf),
      await admin.api.request('DELETE', `${path}/${old.id}`, undefined, onBehalf),
      await ann.api.delete(`${workspace.path}/endpoints/${another.id}/secrets/${old.id}`),
      await ann.api.delete(`${path}/${current.id}`),
      await ann.api.delete(`${path}/${old.id}`),
      await ann.api.delete(`${path}/${old.id}`),
    ];
    expect(answers.map(({ status }) => status)).toEqual([403, 403, 403, 403, 404, 409, 204, 404]);
    expect(answers[5].body.detail).toContain('rotate');
    expect(old.ending).toBeNull();
  });

  test('leaves an old secret that the terminal can list and revoke', async () => {
    const { workspace, id, rotate } = await setUp();
    await succeeded(rotate());
    const run = (verb: string, ...more: string[]) =>
      sharedHookjet().run(['endpoints', verb, workspace.id, id, ...more]);
    const [, old] = (await run('secrets')).stdout.match(/sec_\w+/g) ?? [];
    expect((await run('revoke-secret', old)).stdout).toBe(`Revoked ${old}\n`);
    expect((await workspace.endpoint(id)).previous_secret_expires_at).toBeNull();
  });

  test('takes its overlap and secret from the terminal', async () => {
    const { workspace, id } = await setUp();
    const secret = ownSecret();
    const { stdout, stderr } = await sharedHookjet().run(
      [
        'endpoints',
        'rotate-secret',
        workspace.id,
        id,
        '--overlap',
        '0s',
        '--secret',
        '-',
        '--json',
      ],
      { input: `${secret}\r\n` },
    );
    expect([stderr, stdout]).toEqual(['', expect.stringContaining(secret)]);
    expect((await workspace.endpoint(id)).previous_secret_expires_at).toBeNull();
  });
});
