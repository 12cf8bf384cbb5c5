import { sharedHookjet, startReceiver, uniqueName, until } from '../support';

const hookjet = sharedHookjet();

async function json(...args: string[]) {
  const { code, stdout, stderr } = await hookjet.run([...args, '--json']);
  expect([code, stderr]).toEqual([0, '']);
  return JSON.parse(stdout);
}

describe('the terminal', () => {
  it('sets up a customer, from profile to portal link', async () => {
    const [profile, ws] = [uniqueName('profile'), uniqueName('ws')];
    const input = '\ufeff{"extends": "standard",\r\n"timeout": "3s"}';
    expect((await hookjet.run(['profiles', 'put', profile, '-'], { input })).code).toBe(0);
    expect(await json('workspaces', 'put', ws, '--profile', profile)).toMatchObject({ profile });
    expect(await json('users', 'put', ws, 'u1', '--admin', '--no-name')).toMatchObject({
      name: null,
    });

    const [key, producerKey, link, shown] = await Promise.all([
      json('keys', 'create', ws, 'u1', '--admin'),
      json('producer-keys', 'create', 'billing', '--workspaces', ws),
      hookjet.run(['portal-link', ws, 'u1']),
      json('profiles', 'show', profile),
    ]);
    expect(shown.timeout).toBe('3s');
    expect(link.stdout).toMatch(/^http:\S+\n$/);
    const event = { workspace: ws, type: 'a', data: {} };
    expect((await hookjet.api.as(producerKey.token).post('/v1/events', event)).status).toBe(202);

    const auditLog = () => hookjet.api.as(key.token).get(`/v1/workspaces/${ws}/audit-log`);
    expect((await auditLog()).status).toBe(200);
    await json('keys', 'delete', ws, key.id);
    expect((await auditLog()).status).toBe(401);
  });

  it('repeats a creation safely, and refuses a change to an earlier version', async () => {
    const { id: ws } = await hookjet.api.createWorkspace();
    const create = () =>
      json('endpoints', 'create', ws, 'https://hooks.test/', '--idempotency-key', ws);
    const endpoint = await create();
    expect(await create()).toEqual(endpoint);

    const { stdout: etag } = await hookjet.run(['endpoints', 'show', ws, endpoint.id, '--etag']);
    const rename = (name: string) =>
      hookjet.run(['endpoints', 'update', ws, endpoint.id, '--name', name, '--if-match', etag]);
    expect((await rename('First')).code).toBe(0);
    expect(await rename('Second')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('changed'),
    });
  });

  it('follows a failed delivery, shows why, and sends it again', async () => {
    const receiver = await startReceiver({ reply: [{ status: 500, body: '\x1b[2Joops' }, 200] });
    const workspace = await hookjet.api.createWorkspace({ profile: { retry: { delays: [] } } });
    const ws = workspace.id;
    const endpoint = await json('endpoints', 'create', ws, receiver.url, '--events', 'thing.*');
    const follower = hookjet.launch(['deliveries', 'follow', ws]);
    const event = await workspace.publish({ data: { text: '\u009b2J' } });
    const dead = await workspace.waitForDelivery({ state: 'dead' });
    await until(() => follower.stdout.includes(`${endpoint.id}  dead  attempt 1: http_500`));

    const [list, shown, why, found, stats] = await Promise.all([
      hookjet.run(['deliveries', 'list', ws, '--state', 'dead', '--since', '1h']),
      hookjet.run(['deliveries', 'show', ws, dead.id]),
      hookjet.run(['events', 'show', ws, event.id]),
      json('deliveries', 'list', ws, '--search', dead.id, '--type', 'thing.*'),
      hookjet.run(['deliveries', 'stats', ws, '--bucket', '1d', '--time-zone', 'Asia/Kolkata']),
    ]);
    expect(found.data).toMatchObject([{ id: dead.id }]);
    expect(stats.stdout).toMatch(/T18:30:00.000Z +0 +1 +0 +0/);
    expect(list.stdout).toMatch(new RegExp(`^ID +CREATED.*\n${dead.id} .* dead +1 +http_500`));
    expect(shown.stdout).toContain(dead.body.replace('\u009b', '\\u009b'));
    expect(shown.stdout).toContain('\ufffd[2Joops');
    expect(why.stdout).toMatch(new RegExp(`${endpoint.id} +${dead.id} +dead`));
    expect(why.stdout).toContain('"text": "\\u009b2J"');

    const again = await json('deliveries', 'redeliver', ws, dead.id);
    await until(() => new RegExp(`${again.id}.*succeeded`).test(follower.stdout));
    expect(receiver.requests.map(({ text }) => text)).toEqual([dead.body, dead.body]);
    await Promise.all([follower.stop(), receiver.close()]);
  });

  it("ignores nothing in an import's file", async () => {
    const id = uniqueName('ws');
    const run = (input: string) => hookjet.run(['import', '-'], { input });
    const [dry, repeated] = await Promise.all([
      run(JSON.stringify({ dry_run: true, workspaces: [{ id }] })),
      run(`{"workspaces": [{"id": "${id}", "users": [{"id": "u1"}], "users": []}]}`),
    ]);
    expect(dry.stdout).toContain('This was a dry run');
    expect(repeated.stderr).toContain('workspaces.0.users more than once');
    expect((await hookjet.api.get(`/v1/workspaces/${id}`)).status).toBe(404);
  });

  it('imports a file of many workspaces, after a dry run and once only', async () => {
    const prefix = uniqueName('imported');
    const workspaces = Array.from({ length: 201 }, (_, n) => ({ id: `${prefix}-${n}` }));
    const run = (list: object[], ...options: string[]) =>
      hookjet.run(['import', '-', '--json', ...options], {
        input: JSON.stringify({ workspaces: list }),
      });

    const faulty = await run([...workspaces, { id: prefix, profile: 'none' }]);
    expect([faulty.code, faulty.stderr]).toEqual([
      1,
      expect.stringContaining('workspaces[201].profile'),
    ]);
    const counts = async (...options: string[]) =>
      JSON.parse((await run(workspaces.slice(0, 2), ...options)).stdout).workspaces;
    expect(await counts('--dry-run')).toEqual({ created: 2, existing: 0 });
    expect(await counts()).toEqual({ created: 2, existing: 0 });
    expect(await counts()).toEqual({ created: 0, existing: 2 });
    await hookjet.api.delete(`/v1/workspaces/${prefix}-0`);
    expect(await counts()).toEqual({ created: 0, existing: 1, deleted: 1 });
    expect(await counts('--restore-deleted')).toEqual({ created: 1, existing: 1 });
  });

  it('changes and removes one header, and keeps the others', async () => {
    const receiver = await startReceiver();
    const workspace = await hookjet.api.createWorkspace();
    const headers = { 'X-Kept': 'kept', 'X-Changed': 'old', 'X-Removed': 'x' };
    const { id } = await workspace.createEndpoint({ url: receiver.url, headers });
    const update = ['endpoints', 'update', workspace.id, id];

    const changed = await json(...update, '--header', 'x-changed: new');
    expect(Object.keys(changed.headers)).toEqual(['X-Kept', 'X-Removed', 'x-changed']);
    const [misspelt] = await Promise.all([
      hookjet.run([...update, '--remove-header', 'X-Remvoed']),
      json(...update, '--remove-header', 'x-removed'),
    ]);
    expect([misspelt.code, misspelt.stderr]).toEqual([1, expect.stringContaining('X-Remvoed')]);

    await workspace.publish();
    const [{ headers: sent }] = await receiver.waitFor(1);
    expect([sent['x-kept'], sent['x-changed'], sent['x-removed']]).toEqual([
      'kept',
      'new',
      undefined,
    ]);
    await receiver.close();
  });

  it('moves an endpoint to another server, with its credentials given again', async () => {
    const workspace = await hookjet.api.createWorkspace();
    const oauth = { token_url: 'https://auth.test/', client_id: 'me', client_secret: 'hush' };
    const { id } = await workspace.createEndpoint({ url: 'https://old.test/', oauth });
    const move = ['endpoints', 'update', workspace.id, id, '--url', 'https://new.test/'];

    expect((await hookjet.run(move)).stderr).toContain('oauth.client_secret: must be given again');
    const moved = await hookjet.run([...move, '--oauth', '-'], { input: JSON.stringify(oauth) });
    expect([moved.code, moved.stderr]).toEqual([0, '']);
    expect(await json(...move, '--no-oauth')).toMatchObject({
      url: 'https://new.test/',
      oauth: null,
    });
  });

  it('makes keys and links that only read', async () => {
    const workspace = await hookjet.api.createWorkspace();
    const user = await workspace.createUser();
    const [key, link] = await Promise.all([
      json('keys', 'create', workspace.id, user, '--read-only'),
      json('portal-link', workspace.id, user, '--read-only'),
    ]);
    const create = async (token: string) =>
      (
        await hookjet.api
          .as(token)
          .post(`${workspace.path}/endpoints`, { url: 'https://hooks.test/' })
      ).status;

    expect([await create(key.token), await create(link.url.split('#token=')[1])]).toEqual([
      403, 403,
    ]);
    await json('keys', 'update', workspace.id, key.id, '--no-read-only');
    expect(await create(key.token)).toBe(201);
  });

  it('shows the state of the engine', async () => {
    const { code, stdout } = await until(async () => {
      const result = await hookjet.run(['status']);
      return !result.stderr.includes('holds') && result;
    });
    expect(code).toBe(0);
    expect(stdout).toMatch(/NATS +connected.*\nPostgres +connected\n[^]*Backlog +\d+ deliveries/);
    expect(stdout).toContain(`\n${(await hookjet.metric('hookjet_partitions')) - 1} `);
  });

  it('fails with the reason, and changes nothing', async () => {
    const { id, path } = await hookjet.api.createWorkspace();
    const results = await Promise.all([
      hookjet.run(['endpoints', 'create', id, 'not a url']),
      hookjet.run(['deliveries', 'list', id, '--limit', 'many']),
      hookjet.run(['workspaces', 'delete', id]),
      hookjet.run(['endpoints', 'delete', id, '..', '--yes']),
    ]);
    expect(results.map(({ code, stdout, stderr }) => [code, stdout, stderr])).toEqual(
      ['url', '--limit', '--yes', 'is not an id'].map((part) => [
        1,
        '',
        expect.stringContaining(part),
      ]),
    );
    expect(await hookjet.api.list(`${path}/endpoints`)).toEqual([]);
  });
});
