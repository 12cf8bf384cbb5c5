import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort, runHookjet, sharedHookjet, temporaryDirectory } from '../support';

const hookjet = sharedHookjet();
const FREE_PORTS = { HOOKJET_HTTP_PORT: '0', HOOKJET_GRPC_PORT: '0', HOOKJET_OPS_PORT: '0' };

async function reasonFor(args: string[], env = {}, cwd?: string) {
  const { code, stderr } = await runHookjet(args, { env: { ...FREE_PORTS, ...env }, cwd });
  expect(code).toBe(1);
  expect(stderr).toMatch(/^hookjet: .*\n$/);
  return stderr;
}

describe('a start that cannot work', () => {
  it('names a bad setting from .env, hides its value and makes nothing', async () => {
    const cwd = temporaryDirectory();
    writeFileSync(join(cwd, '.env'), '\ufeffHOOKJET_OPERATOR_KEY=hunter2\r\n');
    const reason = await reasonFor(['up'], {}, cwd);
    expect(reason).toContain('HOOKJET_OPERATOR_KEY must be at least 32');
    expect(reason).not.toContain('hunter2');
    expect(existsSync(join(cwd, '.hookjet'))).toBe(false);
  });

  it('names a misspelt setting, and starts no private server in its place', async () => {
    const cwd = temporaryDirectory();
    expect(await reasonFor(['up'], { HOOKJET_DATABASE_URI: hookjet.databaseUrl }, cwd)).toContain(
      'HOOKJET_DATABASE_URI is not a setting: did you mean HOOKJET_DATABASE_URL?',
    );
    expect(existsSync(join(cwd, '.hookjet'))).toBe(false);
  });

  it('names a taken port and its setting', async () => {
    const { port } = new URL(hookjet.url);
    expect(await reasonFor(['up'], { HOOKJET_GRPC_PORT: port })).toContain(
      `Port ${port} is taken: free it, or set HOOKJET_GRPC_PORT`,
    );
  });

  it('names the URLs that a single app needs', async () => {
    expect(await reasonFor(['fanout'])).toContain('HOOKJET_NATS_URL and HOOKJET_DATABASE_URL');
  });

  it('names a server program that is not there', async () => {
    const env = { HOOKJET_NATS_SERVER_BIN: join(temporaryDirectory(), 'nats-server') };
    expect(await reasonFor(['up'], env)).toContain('HOOKJET_NATS_SERVER_BIN: there is no');
  });

  it('names the server that refuses its password, without the password', async () => {
    const url = Object.assign(new URL(hookjet.databaseUrl), { password: 'hunter2' }).href;
    const reason = await reasonFor(['up'], {
      HOOKJET_NATS_URL: hookjet.natsUrl,
      HOOKJET_DATABASE_URL: url,
    });
    expect(reason).toMatch(/HOOKJET_DATABASE_URL.*password authentication failed/);
    expect(reason).not.toContain('hunter2');
  });

  it('says where a client command looked for Hookjet', async () => {
    const url = `http://127.0.0.1:${await freePort()}`;
    expect(await reasonFor(['status'], { HOOKJET_URL: url, HOOKJET_KEY: 'key' })).toContain(
      `cannot be reached at ${url}`,
    );
  });
});
