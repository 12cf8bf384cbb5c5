import { Api, sharedHookjet, startReceiver, until } from '../support';

const hookjet = sharedHookjet();

async function listen(...options: string[]) {
  const command = hookjet.launch(['listen', '--port', '0', ...options]);
  const [url] = await until(() => /(?<=Listening on )http:[/\d.:]+/.exec(command.stderr));
  return Object.assign(command, { url });
}

describe('hookjet listen', () => {
  it('joins a workspace, passes its challenge, fails on purpose, forwards, and leaves', async () => {
    const local = await startReceiver({ reply: { status: 201, body: 'stored' } });
    const profile = { verify_url: true, retry: { delays: ['100ms'] } };
    const workspace = await hookjet.api.createWorkspace({ profile });
    const listener = await listen(
      '--workspace',
      workspace.id,
      '--fail',
      '1',
      '--status',
      '503',
      '--forward',
      local.url,
    );

    await workspace.publish({ data: { text: 'a\x9b2Jb' } });
    const { attempts, body } = await workspace.waitForDelivery({ state: 'succeeded' });
    expect(attempts).toMatchObject([
      { response_status: 503 },
      { response_status: 201, response_excerpt: 'stored' },
    ]);
    expect(local.requests.map(({ text }) => text)).toEqual([body]);
    expect(local.requests[0].headers['webhook-signature']).toMatch(/^v1,/);

    const { code, stdout } = await listener.stop();
    expect(code).toBe(0);
    expect(stdout).toMatch(
      /challenge {2}answered 200[^]*verified {2}answered 503[^]*verified {2}answered 201/,
    );
    expect(stdout).toContain('a\\u009b2Jb');
    expect(await hookjet.api.list(`${workspace.path}/endpoints`)).toEqual([]);
    await local.close();
  });

  it('accepts what its secret signed, and refuses anything else', async () => {
    const secret = `whsec_${Buffer.alloc(24, 7).toString('base64')}`;
    const listener = await listen('--secret', secret, '--json');
    const workspace = await hookjet.api.createWorkspace();
    await workspace.createEndpoint({ url: listener.url, secret });
    await workspace.publish();
    const { attempts } = await workspace.waitForDelivery({ state: 'succeeded' });

    const signed = Object.entries<string>(attempts[0].request_headers).filter(([name]) =>
      name.startsWith('webhook-'),
    );
    const altered = await new Api(listener.url).post('/', '{}', {
      headers: Object.fromEntries(signed),
    });
    expect(altered.status).toBe(401);

    const lines = (await listener.stop()).stdout.trim().split('\n');
    expect(lines.map((line) => JSON.parse(line).verdict)).toEqual(['verified', 'invalid']);
  });
});
