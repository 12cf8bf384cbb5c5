import {
  eventually,
  runHookjet,
  sharedHookjet,
  startReceiver,
  succeeded,
  uniqueName,
} from '../support';

const hookjet = sharedHookjet();
const { api } = hookjet;
// Never sent to.
const url = `${hookjet.opsUrl}/hook`;

test.each([
  ['!customer.verified', '{"customer": {"verified": false}}', '{"customer": {"verified": true}}'],
  ["created > '2026-01-01'", '{"created": "2026-01-02T09:00:00Z"}', '{"created": "2025-12-31"}'],
  ['id == `9007199254740992`', '{"id": 9007199254740992}', '{"id": 9007199254740993}'],
])('%s takes %s and not %s', async (filter, wanted, unwanted) => {
  const receiver = await startReceiver();
  const workspace = await api.createWorkspace();
  await workspace.createEndpoint({ url: receiver.url, filter });
  for (const [id, data] of Object.entries({ unwanted, wanted })) {
    const event = JSON.stringify(workspace.event({ id, data: 'DATA' })).replace('"DATA"', data);
    await succeeded(api.post('/v1/events', Buffer.from(event)));
  }
  await eventually(async () => expect(await api.list(`${workspace.path}/events`)).toHaveLength(2));
  expect((await workspace.deliveries()).map(({ event_id }) => event_id)).toEqual(['wanted']);
});

test('a filter goes through the longest list to its end', async () => {
  const receiver = await startReceiver();
  const workspace = await api.createWorkspace();
  await workspace.createEndpoint({ url: receiver.url, filter: 'counts[?@ > `1`]' });
  const counts = Array<number>(400_000).fill(1);
  await workspace.publish({ id: 'unwanted', data: { counts } });
  await workspace.publish({ id: 'wanted', data: { counts: [...counts, 2] } });
  await eventually(async () => expect(await api.list(`${workspace.path}/events`)).toHaveLength(2));
  expect((await workspace.deliveries()).map(({ event_id }) => event_id)).toEqual(['wanted']);
});

test('a slip is refused with its mend, in a new endpoint, a change and an import', async () => {
  const schema = { properties: { amount: { type: 'number' } } };
  const event_types = [{ name: 'typed', schema }, { name: 'untyped' }];
  const workspace = await api.createWorkspace({ profile: { event_types } });
  const { id } = await workspace.createEndpoint({ url, event_types: ['typed'] });
  const endpoints = [
    { id: 'old', url, secret: `whsec_${'A'.repeat(32)}`, filter: "data.a == 'b'" },
  ];
  const answers = [
    await api.post(`${workspace.path}/endpoints`, { url, filter: 'status == paid' }),
    await api.patch(`${workspace.path}/endpoints/${id}`, { filter: 'amuont > `1`' }),
    await api.post('/v1/import', { workspaces: [{ id: uniqueName('ws'), endpoints }] }),
  ];
  expect(answers.map(({ status, body }) => [status, body.errors?.[0].message])).toEqual([
    [422, expect.stringContaining("'paid'")],
    [422, expect.stringContaining('did you mean amount?')],
    [422, expect.stringContaining('write a')],
  ]);
});

test('a stored filter that would now be refused is flagged, still runs, and can be saved again', async () => {
  const receiver = await startReceiver();
  const workspace = await api.createWorkspace();
  const created = await workspace.createEndpoint({ url: receiver.url, filter: 'a' });
  expect(created).toMatchObject({ filter_problem: null });
  const filter = 'owner == actor';
  await hookjet.query('update endpoints set filter = $1 where id = $2', [filter, created.id]);

  const path = `${workspace.path}/endpoints/${created.id}`;
  const saved = await succeeded(api.patch(path, { filter, name: 'Renamed' }));
  expect(saved).toMatchObject({ filter, filter_problem: expect.stringContaining('@.actor') });
  await workspace.publish({ data: { owner: 'ann', actor: 'bob' } });
  await workspace.publish({ data: { owner: 'ann', actor: 'ann' } });
  expect((await receiver.waitFor(1))[0].json().data.actor).toBe('ann');
  expect(
    (await succeeded(api.patch(path, { filter: 'owner == @.actor' }))).filter_problem,
  ).toBeNull();
});

test('a test event is always sent, and says whether the filter would have let it through', async () => {
  const receiver = await startReceiver();
  const workspace = await api.createWorkspace();
  const verdicts = [];
  let last;
  for (const filter of [null, 'webhook.id', 'amount > `1`']) {
    last = await workspace.createEndpoint({ url: receiver.url, filter });
    const answer = await succeeded(api.post(`${workspace.path}/endpoints/${last.id}/test`));
    verdicts.push(answer.filter_matched);
  }
  expect([verdicts, receiver.requests.length]).toEqual([[null, true, false], 3]);
  const env = { HOOKJET_URL: api.url, HOOKJET_KEY: api.key };
  const { stderr } = await runHookjet(['endpoints', 'test', workspace.id, last.id], { env });
  expect(stderr).toContain('would have held this event back');
});
