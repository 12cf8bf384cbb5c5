import { fork } from 'node:child_process';
import cluster from 'node:cluster';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

/**
 * Forks a script that calls `serve`, and gives `call(name, argument)` for its functions. Children
 * that are `clustered` may listen on one port, and get its connections in turn.
 */
export function startChild(script, env = {}, { execArgv = [], clustered = false } = {}) {
  const options = { execArgv, serialization: 'advanced', stdio: ['ignore', 2, 2, 'ipc'] };
  if (clustered) cluster.setupPrimary({ ...options, exec: fileURLToPath(script), args: [] });
  const child = clustered
    ? cluster.fork(env).process
    : fork(script, { ...options, env: { ...process.env, ...env } });
  const waiting = new Map();
  const exited = once(child, 'exit');
  let lastId = 0;
  // A clustered child drops what comes before it serves.
  const serving = new Promise((resolve, reject) => waiting.set(0, { resolve, reject }));
  serving.catch(() => {});
  child.on('message', ({ id, value, error }) => {
    const { resolve, reject } = waiting.get(id);
    waiting.delete(id);
    if (error) reject(error);
    else resolve(value);
  });
  child.on('exit', () => {
    for (const { reject } of waiting.values()) reject(new Error(`${script} has ended`));
  });
  return {
    pid: child.pid,
    async call(name, argument) {
      await serving;
      return new Promise((resolve, reject) => {
        waiting.set(++lastId, { resolve, reject });
        child.send({ id: lastId, name, argument }, (error) => error && reject(error));
      });
    },
    async stop() {
      child.kill();
      await exited;
    },
  };
}

/** The child's side. It ends with its parent. */
export function serve(functions) {
  process.on('disconnect', () => process.exit());
  process.on('message', async ({ id, name, argument }) => {
    try {
      process.send({ id, value: await functions[name](argument) });
    } catch (error) {
      process.send({ id, error });
    }
  });
  process.send({ id: 0 });
}

/** What `check` finds, or undefined if it finds nothing in time. */
export async function poll(check, timeout) {
  for (const deadline = Date.now() + timeout; ; await sleep(50)) {
    const found = await check();
    if (found) return found;
    if (Date.now() > deadline) return undefined;
  }
}

export async function waitUntil(what, check, timeout = 120_000) {
  const found = await poll(check, timeout);
  if (!found) throw new Error(`Gave up waiting for ${what}`);
  return found;
}
