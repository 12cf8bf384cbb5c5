import { createPublicKey, verify } from 'node:crypto';
import { Webhook } from 'standardwebhooks';
import { sharedHookjet, startReceiver, succeeded, until } from './support';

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
    const rotate = async () => {
      generations.push(
        await succeeded(api.post(`${workspace.path}/endpoints/${endpoint.id}/rotate-secret`)),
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

  test('events carry both signatures inside the overlap, the new one first, and one after it', async () => {
    const { workspace, rotate, rotateAndOutlast, signers } = await setUp();
    await workspace.publish();
    await receiver.waitFor(1);
    const expiry = await rotate();
    await workspace.publish();
    await receiver.waitFor(2);
    await rotateAndOutlast();
    await workspace.publish();
    await receiver.waitFor(3);

    expect(signers()).toEqual([[0], [1, 0], [2]]);
    expect((expiry - Date.now()) / 3_600_000).toBeCloseTo(24, 1);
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

    expect(signers()).toEqual([[0], [1, 0], [2]]);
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
