import { ProfileBook } from '@hookjet/profiles';
import { eventually, succeeded } from '../support';
import { isSignedWith, NOTE, setUp } from './customer';

const [SHARED, ASSIGNED, COMPLETED] = [
  'ai_note.shared_to_channel',
  'action_item.assigned',
  'action_item.completed',
];
const TYPES = [SHARED, NOTE, ASSIGNED, COMPLETED];
const catalog = [...new ProfileBook().get('fellow').eventTypes.values()];

/** Webhooks for every event at `/all`, for the workspace, and at `/ann`, `/bob` and `/cy`. */
async function setUpTeam() {
  const account = await setUp({
    event_types: new ProfileBook().document('fellow').event_types.map((type) => ({
      ...type,
      ...(type.collapse_window && { collapse_window: '1s' }),
    })),
  });
  const { add, join, receiver, workspace } = account;
  const at = (name: string) => ({ url: `${receiver.origin}/${name}`, enabled_events: TYPES });
  await add({ ...at('all'), scope: 'workspace' });
  for (const id of ['ann', 'bob', 'cy']) await add(at(id), (await join({ id })).webhooks);

  /** Publishes at once, and gives the bodies by path when every event's fate is known. */
  async function send(...events: object[]) {
    const ids = await workspace.publishMany(events.length, (n) => events[n]);
    await eventually(async () => {
      for (const id of ids) {
        const { outcome } = await succeeded(workspace.api.get(`${workspace.path}/events/${id}`));
        expect(outcome).not.toBe('held');
      }
      const log = await workspace.deliveries();
      expect(log.filter(({ state }) => state !== 'succeeded')).toEqual([]);
    });
    const bodies = {};
    for (const { target, json } of receiver.requests) (bodies[target] ??= []).push(json());
    return bodies;
  }
  return { ...account, send };
}

test('there are four event types, and those of action items are held for 30 seconds', () => {
  expect(catalog.map(({ name, collapseWindow }) => [name, collapseWindow])).toEqual([
    [SHARED, null],
    [NOTE, null],
    [ASSIGNED, 30_000],
    [COMPLETED, 30_000],
  ]);
});

it.concurrent.each([NOTE, SHARED])(
  '%s goes to each recipient, and once to the workspace',
  async (type) => {
    const { send, receiver } = await setUpTeam();
    const data = { id: 'note-1', event_id: null, transcript: '', attendees: [] };
    const started = (is_user_who_started_recording) => ({ is_user_who_started_recording });
    const recipients = [
      { user_id: 'ann', data: started(true) },
      { user_id: 'bob', data: started(false) },
    ];
    expect(await send({ type, data, recipients })).toEqual({
      '/all': [{ event_type: type, scope: 'workspace', ...data }],
      '/ann': [{ event_type: type, ...data, ...started(true) }],
      '/bob': [{ event_type: type, ...data, ...started(false) }],
    });
    expect(new Set(receiver.requests.map(({ headers }) => headers['svix-id'])).size).toBe(3);
  },
);

it.concurrent('a completion names one assignee to each, and all to the workspace', async () => {
  const { send } = await setUpTeam();
  const assignees = [{ id: 'ann' }, { id: 'bob' }];
  const body = { event_type: COMPLETED, id: 'item-1', done: true };
  const bodies = await send({
    type: COMPLETED,
    collapse_key: 'item-1',
    data: { id: 'item-1', done: true },
    recipients: assignees.map(({ id }) => ({ user_id: id, data: { assignee_id: id } })),
    workspace_data: { assignees },
  });
  expect(bodies).toEqual({
    '/all': [{ ...body, scope: 'workspace', assignees }],
    '/ann': [{ ...body, assignee_id: 'ann' }],
    '/bob': [{ ...body, assignee_id: 'bob' }],
  });
});

it.concurrent(
  'what is added for a recipient or the workspace stands where Fellow has it',
  async () => {
    const { send } = await setUpTeam();
    const bodies = await send(
      {
        type: NOTE,
        data: { id: 'note-1', transcript: 'a "transcript": {', attendees: [{ transcript: 1 }] },
        recipients: [{ user_id: 'bob', data: { is_user_who_started_recording: true } }],
      },
      {
        type: COMPLETED,
        data: { id: 'item-1', text: 'Write', done: true },
        recipients: [{ user_id: 'ann', data: { assignee_id: 'ann', assignee_name: 'Ann' } }],
        workspace_data: { assignees: [] },
      },
    );
    const order = (path: string) => Object.keys(bodies[path].at(-1)).join(' ');
    expect(order('/bob')).toBe('event_type id transcript is_user_who_started_recording attendees');
    expect(order('/ann')).toBe('event_type id text assignee_id assignee_name done');
    expect(order('/all')).toBe('event_type scope id text assignees done');
  },
);

it.concurrent('an action item is held by its id when it has no collapse key', async () => {
  const { send } = await setUpTeam();
  const item = (id: unknown, text: string) => ({ type: ASSIGNED, data: { id, text } });
  const bodies = await send(
    item('edited', 'First'),
    item(17, 'Withdrawn'),
    item('edited', 'Final'),
    { type: ASSIGNED, collapse_key: '17', retract: true },
    item(null, 'No id'),
    item(null, 'No id either'),
  );
  expect(bodies['/all'].map(({ text }) => text).sort()).toEqual(['Final', 'No id', 'No id either']);
});

it.concurrent('a completion with no assignee reaches only the workspace', async () => {
  const { send } = await setUpTeam();
  const event = { type: COMPLETED, collapse_key: 'item-1', workspace_data: { assignees: [] } };
  expect(await send(event)).toEqual({
    '/all': [{ event_type: COMPLETED, scope: 'workspace', assignees: [] }],
  });
});

it.concurrent('rapid edits are one event with the final state, for each new assignee', async () => {
  const { send } = await setUpTeam();
  const edit = (text: string, fields = {}) => ({
    type: ASSIGNED,
    collapse_key: 'item-1',
    data: { text },
    ...fields,
  });
  const bodies = await send(
    edit('First', { recipients: [{ user_id: 'ann' }, { user_id: 'cy' }] }),
    edit('Second', { recipients: [{ user_id: 'bob' }] }),
    edit('Final', { remove_recipients: ['cy'] }),
  );
  const final = { event_type: ASSIGNED, text: 'Final' };
  expect(bodies).toEqual({
    '/all': [{ ...final, scope: 'workspace' }],
    '/ann': [final],
    '/bob': [final],
  });
});

it.concurrent('a completion that is undone inside the window is never sent', async () => {
  const { send } = await setUpTeam();
  const done = (id: string) => ({ type: COMPLETED, collapse_key: id, data: { id } });
  const undone = { type: COMPLETED, collapse_key: 'undone', retract: true };
  expect(await send(done('undone'), undone, done('kept'))).toEqual({
    '/all': [{ event_type: COMPLETED, scope: 'workspace', id: 'kept' }],
  });
});

it.concurrent('data can never put a scope into a user payload', async () => {
  const { publish, admin } = await setUp();
  const data = { scope: 'workspace' };
  await expect(publish({ data })).rejects.toThrow(/422.*scope/);
  await expect(publish({ recipients: [{ user_id: admin.id, data }] })).rejects.toThrow(
    /422.*scope/,
  );
});

it.concurrent('a webhook gets the types it names, all if none, and none if inactive', async () => {
  const { add, publish, receiver, workspace } = await setUp();
  await add({ url: `${receiver.origin}/notes` });
  await add({ url: `${receiver.origin}/empty`, enabled_events: [] });
  await add({ url: `${receiver.origin}/off`, status: 'inactive' });
  await publish({ type: SHARED });
  await publish();

  await eventually(async () => {
    const states = (await workspace.deliveries()).map(({ state }) => state);
    expect(states.sort()).toEqual(['cancelled', 'succeeded', 'succeeded', 'succeeded']);
  });
  expect(receiver.requests.map(({ target, json }) => [target, json().event_type]).sort()).toEqual([
    ['/empty', NOTE],
    ['/empty', SHARED],
    ['/notes', NOTE],
  ]);
});

it.concurrent('three svix headers sign a request, with both secrets in a rotation', async () => {
  const { add, publish, receiver, workspace } = await setUp();
  const { id, secret } = await add();
  const start = Math.floor(Date.now() / 1000);
  await publish({ data: { ai_notes: 'Café ☕' } });
  const [request] = await receiver.waitFor(1);

  expect(request.method).toBe('POST');
  expect(request.headers).toMatchObject({
    'content-type': 'application/json',
    'svix-id': expect.stringMatching(/^msg_\w+$/),
    'svix-signature': expect.stringMatching(/^v1,[A-Za-z0-9+/]{43}=$/),
  });
  expect(request.headers).not.toHaveProperty('webhook-signature');
  expect(Number(request.headers['svix-timestamp'])).toBeGreaterThanOrEqual(start);
  expect(Number(request.headers['svix-timestamp'])).toBeLessThanOrEqual(request.at / 1000);

  const path = `${workspace.path}/endpoints/${id}`;
  expect((await workspace.api.post(`${path}/secret`)).body.code).toBe('SECRET_NOT_REVEALABLE');
  const rotated = await succeeded(workspace.api.post(`${path}/rotate-secret`));
  await publish();
  const requests = await receiver.waitFor(2);
  expect(requests.map((each) => isSignedWith(secret, each))).toEqual([true, true]);
  expect(requests.map((each) => isSignedWith(rotated.secret, each))).toEqual([false, true]);
});
