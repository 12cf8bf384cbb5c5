import { Webhook } from 'standardwebhooks';
import {
  closeLater,
  type Hookjet,
  type Json,
  type Receiver,
  type ReplyScript,
  startHookjet,
  startReceiver,
  succeeded,
  until,
  type Workspace,
} from '../support';
import { type MailServer, startMailServer } from '../support/mail-server';

let hookjet: Hookjet;
let mail: MailServer;
let ops: Workspace;
let provider: Receiver;
let secret: string;

async function receiver(reply: ReplyScript) {
  const started = await startReceiver({ reply });
  closeLater(() => started.close());
  return started;
}

beforeAll(async () => {
  mail = await startMailServer();
  hookjet = await startHookjet({
    HOOKJET_SMTP_URL: mail.url,
    HOOKJET_MAIL_FROM: 'Hooks <hooks@example.test>',
    HOOKJET_OPERATIONS_WORKSPACE: 'ops',
    HOOKJET_PARTITIONS: '1',
  });
  ops = await hookjet.api.createWorkspace({ id: 'ops', profile: { retry: { delays: [] } } });
  provider = await receiver(200);
  ({ secret } = await ops.createEndpoint({ url: provider.url }));
});

async function told(ws: Workspace, type: string): Promise<Json> {
  const where = (request) => request.json().type === type && request.text.includes(ws.id);
  const [{ text, headers }] = await provider.waitFor(1, { where });
  return (new Webhook(secret).verify(text, headers) as Json).data;
}

const outboxIsEmpty = () => until(async () => !(await hookjet.query('select from notices')).length);

test('the admins get one mail, though the mail server is away and Hookjet is killed', async () => {
  const ws = await hookjet.api.createWorkspace({ name: 'Acme <b>' });
  await ws.createUser({ admin: true, email: 'ann@example.test' });
  await ws.createUser({ admin: true, active: false });
  await ws.createUser({ admin: true, email: 'old@example.test' });
  await hookjet.query(`update users set email = $1 where email = 'old@example.test'`, [
    'old\u202e@example.test',
  ]);
  await ws.createUser();
  const url = `${(await receiver(410)).url}?token=hush`;
  const endpoint = await ws.createEndpoint({ url, name: 'Bot, Bcc: eve@example.test' });
  mail.away = true;
  await ws.publishMany(5);

  expect(await told(ws, 'endpoint.disabled')).toEqual({
    workspace_id: ws.id,
    endpoint_id: endpoint.id,
    url,
    reason: 'gone',
  });
  expect(await ws.endpoint(endpoint.id)).toMatchObject({ disabled_reason: 'gone' });
  expect(await hookjet.metric('hookjet_endpoints_disabled', { reason: 'gone' })).toBe(1);
  await until(() => mail.refused > 0);
  await hookjet.kill();
  mail.away = false;
  await hookjet.start();

  await outboxIsEmpty();
  expect(mail.mails).toMatchObject([{ from: 'hooks@example.test', to: ['ann@example.test'] }]);
  const { source } = mail.mails[0];
  expect(source).toContain('Content-Type: text/plain');
  expect(source).toContain('Acme <b>');
  expect(source).toContain('410 Gone');
  expect(source).not.toContain('hush');
});

test('a profile can do without the mail', async () => {
  const disable_after = { failures: 1, period: '0s' };
  const profile = { mail_on_disable: false, disable_after, retry: { delays: ['20ms', '20ms'] } };
  const ws = await hookjet.api.createWorkspace({ profile });
  await ws.createUser({ admin: true, email: 'bob@example.test' });
  await ws.createEndpoint({ url: (await receiver(500)).url });
  await ws.publish();

  expect(await told(ws, 'endpoint.disabled')).toMatchObject({ reason: 'failing' });
  await outboxIsEmpty();
  expect(mail.mails.flatMap((each) => each.to)).not.toContain('bob@example.test');
});

test('the provider hears of a pause and of its end', async () => {
  const pause_after = { failures: 2, probe_interval: '200ms' };
  const retry = { delays: ['50ms'], repeat_last: true, give_up_after: '1h' };
  const ws = await hookjet.api.createWorkspace({ profile: { pause_after, retry } });
  const customer = await receiver(500);
  const { id } = await ws.createEndpoint({ url: customer.url });
  await ws.publish();

  expect(await told(ws, 'endpoint.paused')).toMatchObject({ endpoint_id: id });
  await ws.waitForDelivery({}, (each) => each.waiting_for === 'pause');
  customer.replyWith(200);
  expect(await told(ws, 'endpoint.recovered')).toMatchObject({ endpoint_id: id });
  expect((await ws.endpoint(id)).blocked_by).toBeNull();
});

test('the provider hears of a dead delivery, but never of one of its own', async () => {
  const broken = await ops.createEndpoint({ url: (await receiver(500)).url });
  const ws = await hookjet.api.createWorkspace({ profile: { retry: { delays: [] } } });
  await ws.createEndpoint({ url: (await receiver(500)).url });
  const event = await ws.publish();

  const dead = await ws.waitForDelivery({ state: 'dead' });
  expect(await told(ws, 'delivery.dead')).toMatchObject({
    delivery_id: dead.id,
    event_id: event.id,
    reason: 'retries_exhausted',
    error_code: 'http_500',
  });
  await ops.waitForDelivery({ endpoint_id: broken.id, state: 'dead' });
  await outboxIsEmpty();
  // Events are routed in order, so any that the failure caused would come before this one.
  const marker = await ops.publish();
  await ops.waitForDelivery({ event_id: marker.id });
  expect(await ops.deliveries({ endpoint_id: broken.id })).toHaveLength(2);
});

describe.each([
  ['deleted', (path: string) => hookjet.api.delete(path)],
  ['deactivated', (path: string) => hookjet.api.put(path, { active: false })],
])("when a workspace endpoint's creator is %s", (reason, leave) => {
  async function setUp(profile?: object) {
    const ws = await hookjet.api.createWorkspace({ profile });
    const creator = await ws.createMember({ admin: true, name: "Cy O'Neil?" });
    const customer = await receiver(200);
    const url = `${customer.url}?token=hush`;
    const endpoint = await ws.createEndpoint({ url, name: 'Sync', user_id: creator.id });
    const userPath = `${ws.path}/users/${creator.id}`;
    return { ws, creator, customer, endpoint, userPath };
  }

  test('it goes on, is no longer theirs, and the admins and the provider are told', async () => {
    const { ws, creator, customer, endpoint, userPath } = await setUp();
    const email = `${await ws.createUser({ admin: true })}@example.test`;
    await succeeded(
      creator.api.post(`${ws.path}/endpoints`, { url: customer.url, name: 'Backup' }),
    );
    await succeeded(leave(userPath));

    expect(await ws.endpoint(endpoint.id)).toMatchObject({
      user_id: null,
      creator_left: reason,
      blocked_by: null,
    });
    expect(await hookjet.api.list(`${ws.path}/endpoints`, { user_id: creator.id })).toEqual([]);
    await ws.publish();
    await customer.waitFor(2);
    expect(await told(ws, 'endpoint.creator_left')).toMatchObject({ user_id: creator.id, reason });

    // Leaving twice is told once.
    await leave(userPath);
    await hookjet.api.delete(userPath);
    await outboxIsEmpty();
    const entries = await hookjet.api.list(`${ws.path}/audit-log`, {
      action: 'endpoint.creator_left',
    });
    expect(entries).toMatchObject(Array(2).fill({ details: { user_id: creator.id, reason } }));
    const mails = mail.mails.filter(({ source }) => source.includes(ws.id));
    expect(mails).toMatchObject([{ to: [email] }]);
    expect(mails[0].source).toMatch(/Cy O'Neil\?[^]*Sync[^]*still gets events[^]*Backup/);
    expect(mails[0].source).not.toContain('hush');
  });

  test('under follow_key it stops, and starts again only for the same person', async () => {
    const { ws, creator, endpoint, userPath } = await setUp({ endpoints: { follow_key: true } });
    await succeeded(leave(userPath));
    await ws.createUser({ id: creator.id, admin: true, active: true });
    await ws.publish();

    const isBack = reason === 'deactivated';
    const { state } = await ws.waitForDelivery({ state: 'succeeded,cancelled' });
    expect([state, await ws.endpoint(endpoint.id)]).toMatchObject(
      isBack
        ? ['succeeded', { user_id: creator.id, creator_left: null, blocked_by: null }]
        : ['cancelled', { user_id: null, creator_left: 'deleted', blocked_by: 'owner_inactive' }],
    );
  });
});
