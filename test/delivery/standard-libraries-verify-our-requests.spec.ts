import { Webhook as StandardWebhook } from 'standardwebhooks';
import { Webhook as SvixWebhook } from 'svix';
import { sharedHookjet, startReceiver } from '../support';

const { api } = sharedHookjet();
const data = { text: 'Grüße 👋 世界', list: [1, null] };
let receiver;

beforeEach(async () => (receiver = await startReceiver()));
afterEach(() => receiver.close());

describe.each([
  ['standardwebhooks', StandardWebhook, 'standard', 'thing.happened'],
  ['standardwebhooks', StandardWebhook, 'syncwords', 'file.done'],
  ['svix', SvixWebhook, 'standard', 'thing.happened'],
  ['svix', SvixWebhook, 'fellow', 'ai_note.generated'],
])('%s', (_, Webhook, parent, type) => {
  test(`verifies a ${parent} delivery, but not with another body or secret`, async () => {
    const profile = { extends: parent, https_only: false, verify_url: false };
    const workspace = await api.createWorkspace({ profile });
    const owner = await workspace.createMember({ admin: true });
    const endpoint = { url: receiver.url, scope: 'workspace', event_types: [type] };
    const { secret } = (await owner.api.post(`${workspace.path}/endpoints`, endpoint)).body;
    await workspace.publish({ type, data });

    const [request] = await receiver.waitFor();
    const verified = new Webhook(secret).verify(request.text, request.headers);
    expect(verified.data ?? verified).toMatchObject(data);
    expect(() => new Webhook(secret).verify(`${request.text} `, request.headers)).toThrow(
      'No matching signature',
    );
    expect(() => new Webhook('whsec_b3RoZXI=').verify(request.text, request.headers)).toThrow(
      'No matching signature',
    );
  });
});

test('a secret from another sender signs as it did there', async () => {
  const secret = `whsec_${Buffer.from('only ten b').toString('base64')}`;
  const workspace = await api.createWorkspace();
  await workspace.createEndpoint({ url: receiver.url, secret });
  const { id } = await workspace.publish({ data, occurred_at: '2026-01-15T10:30:00+01:00' });

  const [request] = await receiver.waitFor();
  expect(request.headers['webhook-id']).toBe(id);
  expect(new StandardWebhook(secret).verify(request.text, request.headers)).toEqual({
    id,
    type: 'thing.happened',
    timestamp: '2026-01-15T09:30:00.000Z',
    data,
  });
});
