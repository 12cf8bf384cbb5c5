import { erase, eventsOf } from '../erasure/jobs';
import { sharedHookjet, succeeded, until } from '../support';

const { api } = sharedHookjet();

test.concurrent(
  'as it was published, though no endpoint took it, and with no additions',
  async () => {
    const workspace = await api.createWorkspace();
    const admin = await workspace.createMember({ admin: true });
    const data = '{ "n": 12345678901234567890.10, "text": "\\u00e9 é" }';
    const recipients = [{ user_id: 'ann', data: { own: 'addition' } }];
    const event = JSON.stringify(workspace.event({ id: 'e', recipients, data: 'DATA' }));
    await succeeded(api.post('/v1/events', event.replace('"DATA"', data)));
    await until(async () => (await eventsOf(workspace)).length === 1);

    const { text, body } = await admin.api.get(`${workspace.path}/events/e`);
    expect(body).toMatchObject({ outcome: 'routed', endpoints: [] });
    expect(text).toContain(`"data":${data}`);
    expect(text).not.toContain('addition');
  },
);

test.concurrent('but not if it was retracted, erased or for its recipients only', async () => {
  const event_types = [{ name: 'thing.happened', description: 'It did.', collapse_window: '1h' }];
  const workspace = await api.createWorkspace({ profile: { event_types } });
  const events = [
    { id: 'retracted', collapse_key: 'a' },
    { id: 'retraction', collapse_key: 'a', retract: true },
    { id: 'erased' },
    { id: 'personal', audience: 'recipients', recipients: [{ user_id: 'ann' }] },
    { id: 'held', collapse_key: 'b' },
  ];
  await workspace.publishMany(5, (n) => ({ data: { n }, ...events[n] }));
  await erase(workspace, { event_ids: ['erased'] });

  const dataOf = async ({ id }) =>
    (await succeeded(api.get(`${workspace.path}/events/${id}`))).data;
  expect(await Promise.all(events.map(dataOf))).toEqual([null, null, null, null, { n: 4 }]);
});
