import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from 'nats';
import { spawnTied } from '../../../apps/cli/src/servers';
import { freePort, natsRelease, temporaryDirectory, until } from '../../../test/support';

interface Login {
  user: string;
  pass: string;
}

/** Runs a configuration that we ship, on loopback, and checks what the docs promise of it. */
export async function expectShippedNats(
  config: string,
  env: Record<string, string>,
  [hookjet, producer]: Login[],
): Promise<void> {
  const directory = temporaryDirectory();
  const file = join(directory, 'nats.conf');
  const [port, monitor] = [await freePort(), await freePort()];
  writeFileSync(file, config.replace('/data', directory));
  const args = ['-c', file, '-a', '127.0.0.1', '-p', String(port), '-m', String(monitor)];
  const { path } = await natsRelease('current');
  const server = spawnTied(path, args, { env, signal: 'SIGKILL', output: 'pipe' });
  try {
    const login = (who: Login) => connect({ servers: `127.0.0.1:${port}`, ...who });
    const ours = await until(() => login(hookjet));
    const theirs = await login(producer);
    const jetstream = await (await fetch(`http://127.0.0.1:${monitor}/jsz`)).json();
    expect(jetstream).toMatchObject({ config: { sync_always: true } });

    for (const subject of ['hookjet.publish', 'hookjet.sources.orders.created']) {
      ours.subscribe(subject, { callback: (_error, message) => message.respond('taken') });
      await ours.jetstreamManager();
      expect((await theirs.request(subject)).string()).toBe('taken');
    }
    const refused = { code: 'PERMISSIONS_VIOLATION' };
    await expect(theirs.request('$JS.API.INFO')).rejects.toMatchObject(refused);
    const overheard = theirs.subscribe('hookjet.>')[Symbol.asyncIterator]();
    await expect(overheard.next()).rejects.toMatchObject(refused);
    await Promise.all([ours.close(), theirs.close()]);
  } finally {
    server.kill('SIGKILL');
  }
}
