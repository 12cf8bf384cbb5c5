import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  Api,
  sharedHookjet,
  startReceiver,
  succeeded,
  temporaryDirectory,
  uniqueName,
  Workspace,
} from '../support';
import { addEndpoint, createCustomer, ENDPOINTS, ISO_TIME, READY, signatureOf } from './customer';

const hookjet = sharedHookjet();

test.concurrent(
  'after an import, an old token manages its old id and the old secret signs',
  async () => {
    const receiver = await startReceiver();
    const workspace = new Workspace(hookjet.api, uniqueName('ws'));
    const [token, secret] = [uniqueName('old-token'), `whsec_${'Ab3'.repeat(13)}z`];
    const common = { url: receiver.url, event_types: ['issue.created'], secret };
    const created_at = '2024-02-03T04:05:06.000Z';
    const exported = {
      id: workspace.id,
      profile: 'faylee',
      users: [{ id: 3, admin: true }],
      keys: [{ user_id: 3, admin: true, token }],
      endpoints: [
        { ...common, id: 9, name: 'Bot', created_at },
        { ...common, id: 12, name: 'Retired', status: 'disabled', disabled_reason: 'gone' },
      ],
    };
    const file = join(temporaryDirectory(), 'export.json');
    writeFileSync(file, JSON.stringify({ workspaces: [exported] }));
    expect(await hookjet.run(['import', file])).toMatchObject({ code: 0 });

    const api = new Api(`${hookjet.url}/compat/faylee${ENDPOINTS}`, token);
    expect((await api.get('')).body.webhook_endpoints).toMatchObject([
      { id: 9, active: true, created_at },
      { id: 12, active: false, disabled_reason: 'gone' },
    ]);
    expect((await api.post('/9/secret')).body).toEqual({ signing_secret: secret });
    const webhook_endpoint = { url: `${receiver.url}/new`, subscribed_events: [READY.type] };
    await succeeded(api.patch('/9', { webhook_endpoint }));
    await workspace.publish(READY);
    const [request] = await receiver.waitFor();
    expect(request.target).toBe('/hook/new');
    expect(request.headers['faylee-signature']).toBe(signatureOf(request, secret));

    expect((await api.post('', { webhook_endpoint })).body.id).toBeGreaterThan(12);
    expect((await api.delete('/9')).status).toBe(204);
  },
);

/** A customer with a second endpoint, which the operator has put on the older format. */
async function createLegacyCustomer() {
  const customer = await createCustomer();
  const { workspace } = customer;
  const receiver = await startReceiver();
  const endpoint = await addEndpoint(customer, { url: receiver.url });
  const path = `${workspace.path}/endpoints/${endpoint.created.id}`;
  await succeeded(workspace.api.patch(path, { profile: 'faylee-legacy' }));
  return { ...customer, legacy: { receiver, endpoint } };
}

test.concurrent(
  'an older endpoint gets a flat body and three more headers; others do not',
  async () => {
    const { workspace, receiver, legacy } = await createLegacyCustomer();
    await legacy.endpoint.change({ name: 'Still on the older format' });
    const { id } = await workspace.publish(READY);
    const [[modern], [request]] = await Promise.all([
      receiver.waitFor(),
      legacy.receiver.waitFor(),
    ]);

    const sent_at = expect.stringMatching(ISO_TIME);
    expect(request.json()).toEqual({ event: READY.type, sent_at, ...READY.data });
    const signature = signatureOf(request, await legacy.endpoint.secret());
    const deliveryId = String((await legacy.endpoint.latest('succeeded')).id);
    expect(request.headers).toMatchObject({
      'faylee-webhook-id': id,
      'faylee-delivery-id': deliveryId,
      'faylee-signature': signature,
      'x-faylee-signature': `t=${request.headers['faylee-timestamp']},${signature}`,
      'x-faylee-event': READY.type,
      'x-faylee-delivery': deliveryId,
    });
    expect(modern.json()).toMatchObject({ id, data: READY.data });
    expect(Object.keys(modern.headers).filter((name) => name.startsWith('x-'))).toEqual([]);
  },
);

test.concurrent('in a rotation the older header has the current secret only', async () => {
  const { workspace, legacy } = await createLegacyCustomer();
  const old = await legacy.endpoint.secret();
  const { secret } = await legacy.endpoint.fromSettings('rotate-secret');
  await workspace.publish(READY);
  const [request] = await legacy.receiver.waitFor();

  const current = signatureOf(request, secret);
  expect(request.headers).toMatchObject({
    'faylee-signature': `${current},${signatureOf(request, old)}`,
    'x-faylee-signature': `t=${request.headers['faylee-timestamp']},${current}`,
  });
});

test.concurrent('a ping to an older endpoint is flat too', async () => {
  const { legacy } = await createLegacyCustomer();
  await legacy.endpoint.fromSettings('test');
  const [request] = legacy.receiver.requests;
  expect(Object.keys(request.json())).toEqual(['event', 'sent_at', 'recording']);
  expect(request.headers['x-faylee-event']).toBe('ping');
});

test.concurrent('a customer cannot ask for the older format', async () => {
  const customer = await createCustomer();
  const fields = { url: customer.receiver.url, profile: 'faylee-legacy' };
  const { created } = await addEndpoint(customer, fields);
  expect((await customer.workspace.endpoint(created.id)).profile).toBe('faylee');
});
