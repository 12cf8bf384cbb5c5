import { type Account, Api, type Hookjet, startHookjet, startReceiver, until } from '../support';
import { type MailServer, startMailServer } from '../../support/mail-server';
import { addEndpoint, READY } from './customer';

// 127.0.0.2 stands for the internet, and 127.0.0.1 for a private network.
const address = '127.0.0.2';
let hookjet: Hookjet;
let mail: MailServer;

beforeAll(async () => {
  mail = await startMailServer();
  hookjet = await startHookjet({
    HOOKJET_ALLOW_NETWORKS: `${address}/32`,
    HOOKJET_SMTP_URL: mail.url,
    HOOKJET_MAIL_FROM: 'hooks@example.test',
    HOOKJET_STOP_TIMEOUT: '2500ms',
    HOOKJET_PARTITIONS: '1',
  });
});

async function createAccount(changes: object = {}): Promise<Account> {
  const workspace = await hookjet.api.createWorkspace({
    profile: { extends: 'faylee', ...changes },
  });
  const admin = await workspace.createMember({ admin: true });
  return { workspace, admin, api: new Api(`${hookjet.url}/compat/faylee`, admin.token) };
}

test('nothing is sent to a private address, and the log says private_uri', async () => {
  const inside = await startReceiver({ hostname: 'moved.test' });
  const account = await createAccount();
  await expect(addEndpoint(account, { url: inside.url })).rejects.toThrow(/422.*private/);

  hookjet.resolver.set('moved.test', [address]);
  const endpoint = await addEndpoint(account, { url: inside.url });
  hookjet.resolver.set('moved.test', ['127.0.0.1']);
  await account.workspace.publish(READY);
  expect((await endpoint.latest('failed')).error_code).toBe('private_uri');
  expect(inside.connections).toBe(0);
});

test.each([
  ['gone', 410, '410 Gone'],
  ['failing', 500, 'kept failing'],
])(
  'the admins get one mail when an endpoint is %s, and none when it is off by hand',
  async (reason, reply, words) => {
    const account = await createAccount({ disable_after: { period: '0s' } });
    const { workspace, admin } = account;
    const admins = [admin.id, await workspace.createUser({ admin: true })];
    await workspace.createUser();
    const { url } = await startReceiver({ address, reply });
    await (await addEndpoint(account, { url })).change({ active: false });
    const endpoint = await addEndpoint(account, { url, name: 'Ticket bot' });
    await workspace.publishMany(12, () => READY);

    expect((await endpoint.off()).disabled_reason).toBe(reason);
    await until(async () => !(await hookjet.query('select from notices')).length);
    const mails = mail.mails.filter(({ source }) => source.includes(workspace.id));
    expect(mails.map(({ to }) => to.toSorted())).toEqual([
      admins.map((id) => `${id}@example.test`).sort(),
    ]);
    expect(mails[0].source).toContain('Ticket bot');
    expect(mails[0].source).toContain(words);
  },
);

test('an attempt that a stop cuts off is interrupted, and is made again', async () => {
  const account = await createAccount({
    retry: { delays: ['100ms'] },
    disable_after: { failures: 1, period: '0s' },
    timeout: '2m',
    answer_timeout: null,
  });
  const receiver = await startReceiver({ address, reply: 'hang' });
  const endpoint = await addEndpoint(account, { url: receiver.url });
  await account.workspace.publish(READY);
  await receiver.waitFor();
  await hookjet.restart();

  const [first, second] = await receiver.waitFor(2);
  expect(second.text).toBe(first.text);
  await until(async () => (await endpoint.show()).latest_delivery.error_code === 'interrupted');
  receiver.release();
  const { attempts } = await endpoint.delivery('succeeded');
  expect(attempts).toMatchObject([{ error_code: 'interrupted' }, { error_code: null }]);
  expect((await endpoint.show()).active).toBe(true);
});
