// Private servers, set up by the same code and with the same settings as those of `hookjet up`.
import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, openSync } from 'node:fs';
import { join } from 'node:path';
import servers from '../../dist/apps/cli/src/servers/index.js';
import { poll } from '../rig/children.mjs';
import { DeliveryLog } from '../rig/delivery-log.mjs';
import { childrenOf, isRunning } from '../rig/processes.mjs';

export const { freePort } = servers;
export const newKey = () => randomBytes(24).toString('hex');

const search = { settings: {}, say: console.error };

async function run(system, name, server) {
  system.stops.push(() => server.stop());
  await server.start();
  system.pids[name] = server.pid;
  return server.url;
}

export async function startPostgres(system, name = 'postgres') {
  const program = await servers.findPostgres(search);
  const directory = join(system.directory, name);
  return run(
    system,
    name,
    servers.privatePostgres({ program, directory, port: await freePort(), password: newKey() }),
  );
}

export async function startNats(system) {
  const program = await servers.findNatsServer(search);
  const directory = join(system.directory, 'nats');
  return run(
    system,
    'nats',
    servers.privateNats({
      program,
      directory,
      port: await freePort(),
      credentials: { token: newKey() },
    }),
  );
}

/** The program ends with this process. Its output goes to `<name>.log` in the system's directory. */
export function startProgram(system, name, file, args, env) {
  const output = openSync(join(system.directory, `${name}.log`), 'a');
  const child = servers.spawnTied(file, args, {
    cwd: system.directory,
    env,
    signal: 'SIGTERM',
    output,
  });
  const exited = once(child, 'exit');
  system.pids[name] = child.pid;
  system.stops.push(() => stopProgram(child, exited, system.killAfterMs));
  return child;
}

/** A killed program's own servers stop by themselves, and must have done so before their files go. */
async function stopProgram(child, exited, killAfterMs = 120_000) {
  const itsServers = childrenOf(child.pid);
  child.kill();
  const lastResort = setTimeout(() => child.kill('SIGKILL'), killAfterMs);
  await exited;
  clearTimeout(lastResort);
  await poll(() => !itsServers.some(isRunning), 20_000);
  for (const pid of itsServers.filter(isRunning)) process.kill(pid, 'SIGKILL');
}

/** Like the private NATS, it flushes each write before it confirms it. */
export async function startRedis(system) {
  if (spawnSync('redis-server', ['--version']).error) {
    throw new Error('The baseline needs Redis: sudo apt-get install redis-server');
  }
  const dir = join(system.directory, 'redis');
  mkdirSync(dir);
  const config = {
    bind: '127.0.0.1',
    port: await freePort(),
    requirepass: newKey(),
    dir,
    appendonly: 'yes',
    appendfsync: 'always',
    // At the default of 64 MB it would rewrite the file every few seconds.
    'auto-aof-rewrite-min-size': '1gb',
    save: '',
  };
  const args = Object.entries(config).flatMap(([name, value]) => [`--${name}`, String(value)]);
  startProgram(system, 'redis', 'redis-server', args, { PATH: process.env.PATH });
  return { host: config.bind, port: config.port, password: config.requirepass };
}

export async function openLog(system, databaseUrl) {
  system.log = await DeliveryLog.open(databaseUrl, system.checkout);
  system.stops.push(() => system.log.close());
}
