import { encodeFact } from '@hookjet/records';
import { type Hookjet, startHookjet, startReceiver, until, type Workspace } from '../support';
import { type MailServer, startMailServer } from '../support/mail-server';

const QUICK = { failing_after: { failures: 3, period: '0s' }, retry: { delays: [] } };

let hookjet: Hookjet;
let mail: MailServer;
let ops: Workspace;
let provider: Awaited<ReturnType<typeof startReceiver>>;

beforeAll(async () => {
  mail = await startMailServer();
  hookjet = await startHookjet({
    HOOKJET_SMTP_URL: mail.url,
    HOOKJET_MAIL_FROM: 'hooks@example.test',
    HOOKJET_OPERATIONS_WORKSPACE: 'ops',
    HOOKJET_PARTITIONS: '1',
  });
  ops = await hookjet.api.createWorkspace({ id: 'ops' });
  provider = await startReceiver();
  await ops.createEndpoint({ url: provider.url, event_types: ['endpoint.failing'] });
});

async function failingEndpoint(profile: object) {
  const ws = await hookjet.api.createWorkspace({ profile: { ...QUICK, ...profile } });
  const admin = `${await ws.createUser({ admin: true })}@example.test`;
  const customer = await startReceiver({ reply: 503 });
  const url = `${customer.url.replace('//', '//ann:hush1@')}/hush2?token=hush3`;
  const endpoint = await ws.createEndpoint({ url, name: 'Billing' });
  const where = ({ text }) => text.includes(ws.id);
  return {
    ws,
    customer,
    endpoint,
    told: async (count: number) =>
      (await provider.waitFor(count, { where })).map((request) => request.json().data),
    mails: () => mail.mails.filter(({ to }) => to.includes(admin)),
    /** Resolves once the log has their ends, and every notice has gone. */
    async publish(count: number) {
      for (const event_id of await ws.publishMany(count)) {
        await ws.waitForDelivery({ event_id, state: 'dead,succeeded' });
      }
      await until(async () => !(await hookjet.query('select from notices')).length);
    },
  };
}

test('a run gives one event and one mail, whatever is repeated, and a success ends it', async () => {
  const { ws, customer, endpoint, told, mails, publish } = await failingEndpoint({
    url: { allow_credentials: true },
  });
  await publish(2);
  expect(mails()).toEqual([]);
  await publish(1);
  const [warning] = await told(1);
  expect(warning).toMatchObject({ endpoint_id: endpoint.id, failures: 3, error_code: 'http_503' });
  await until(() => mails().length);
  const text = mails()[0].source.replaceAll('=\r\n', '');
  expect(text).toContain('Subject: Webhook endpoint failing: Billing');
  expect(text).toContain(`Since:     ${warning.failing_since}`);
  expect(text).toContain('Your server answered 503');
  expect(text).toContain(customer.origin);
  expect(text).not.toContain('hush');

  const [noted] = await hookjet.query(
    'select workspace_uid::float8 as workspace, endpoint_uid::float8 as endpoint from log_warnings',
  );
  const since = Date.parse(warning.failing_since);
  const repeat = { ...noted, change: 'warned', revision: 1, at: Date.now() };
  const endpoints = [{ ...repeat, warning: { since, failures: 4, errorCode: 'http_503' } }];
  const nats = await hookjet.nats.connect();
  await nats.request('hookjet.facts.0', encodeFact({ kind: 'updates', deliveries: [], endpoints }));
  await nats.close();
  await hookjet.stop();
  await hookjet.start();
  expect((await hookjet.stack.run(['rebuild-log'])).code).toBe(0);
  await publish(3);
  expect(mails()).toHaveLength(1);

  customer.replyWith(200);
  await publish(1);
  customer.replyWith(500);
  await publish(3);
  expect((await told(2))[1]).toMatchObject({ failures: 3, error_code: 'http_500' });
  await until(() => mails().length === 2);
  const filters = { type: 'endpoint.failing', reference: ws.id };
  await until(async () => (await hookjet.api.list(`${ops.path}/events`, filters)).length === 2);

  await hookjet.api.delete(`${ws.path}/endpoints/${endpoint.id}`);
  await until(async () => !(await hookjet.query('select from log_warnings')).length);
});

test.each(['mail_on_failing', 'mail_on_disable'])('without %s there is no mail', async (field) => {
  const profile = { [field]: false, url: { allow_credentials: true } };
  const { told, mails, publish } = await failingEndpoint(profile);
  await publish(3);
  await told(1);
  await publish(1);
  expect(mails()).toEqual([]);
});
