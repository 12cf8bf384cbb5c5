import { readFileSync } from 'node:fs';
import { join } from 'node:path';
// By its path, because the package exports nothing under the "require" condition that Jest uses.
import { verify } from '../../node_modules/@octokit/webhooks-methods/dist-node';
import Stripe from 'stripe';
import { sharedHookjet, startReceiver, succeeded, uniqueName } from '../support';

const { api } = sharedHookjet();
const page = readFileSync(join(__dirname, '../../docs/custom-profile.md'), 'utf8');
const [stripeStyle, githubStyle] = [...page.matchAll(/```json\n(.*?)```/gs)].map(([, json]) =>
  JSON.parse(json),
);
const data = { id: 'in_1', note: 'Grüße 👋' };
let receiver;

beforeEach(async () => (receiver = await startReceiver()));
afterEach(() => receiver.close());

test("stripe verifies the manual's Stripe-style profile, with either secret in a rotation", async () => {
  const workspace = await api.createWorkspace({ profile: stripeStyle });
  const endpoint = await workspace.createEndpoint({ url: receiver.url });
  const rotated = await succeeded(
    api.post(`${workspace.path}/endpoints/${endpoint.id}/rotate-secret`),
  );
  const { id } = await workspace.publish({
    type: 'invoice.paid',
    data,
    occurred_at: '2026-01-01T00:00:00Z',
  });

  const [{ body, headers }] = await receiver.waitFor();
  const construct = (secret) =>
    Stripe.webhooks.constructEvent(body, headers['stripe-signature'], secret);
  const event = {
    id,
    object: 'event',
    created: 1767225600,
    livemode: true,
    type: 'invoice.paid',
    data: { object: data },
  };
  expect([construct(endpoint.secret), construct(rotated.secret)]).toEqual([event, event]);
  expect(() => construct('whsec_other')).toThrow('No signatures found matching');
  expect(Object.keys(headers).filter((name) => name.startsWith('webhook-'))).toEqual([]);
});

test("octokit verifies the manual's GitHub-style profile, and its ping", async () => {
  const workspace = await api.createWorkspace({ profile: githubStyle });
  const endpoint = await workspace.createEndpoint({ url: receiver.url });
  const { id } = await workspace.publish({ type: 'push', data });
  await receiver.waitFor();
  await succeeded(api.post(`${workspace.path}/endpoints/${endpoint.id}/test`));

  const [push, ping] = receiver.requests;
  const accepts = (secret, { text, headers }) =>
    verify(secret, text, headers['x-hub-signature-256']);
  expect(await accepts(endpoint.secret, push)).toBe(true);
  expect(await accepts(endpoint.secret, ping)).toBe(true);
  expect(await accepts('other', push)).toBe(false);
  expect(push.text).toBe(JSON.stringify(data));
  expect(push.headers).toMatchObject({ 'x-github-event': 'push', 'x-github-delivery': id });
  expect([ping.headers['x-github-event'], ping.json()]).toEqual(['ping', { hook_id: endpoint.id }]);
});

const mistakes = [...page.matchAll(/^\| `(".*?)` +\| `(.*?)` +\| (.*?) +\|$/gm)].map((row) =>
  row.slice(1),
);

test.each(mistakes)(
  '%s is refused, naming %s, and nothing is saved',
  async (member, location, message) => {
    const path = `/v1/profiles/${uniqueName('faulty')}`;
    const { status, body } = await api.put(path, `{"extends": "standard", ${member}}`);

    expect({ status, errors: body.errors }).toEqual({
      status: 422,
      errors: [{ location, message }],
    });
    expect((await api.get(path)).status).toBe(404);
  },
);

test('a change that would break a profile that extends it leaves both as they were', async () => {
  const parent = await api.createProfile({});
  const child = await api.createProfile({ extends: parent, disable_after: { period: '1h' } });
  const { status, body } = await api.put(`/v1/profiles/${parent}`, { disable_after: null });

  expect(status).toBe(422);
  expect(body.errors[0]).toEqual({
    location: 'disable_after.failures',
    message: expect.stringContaining(child),
  });
  expect((await api.get(`/v1/profiles/${child}`)).body.disable_after).toEqual({
    failures: 1,
    counts: 'attempts',
    period: '1h',
  });
});
