import { fork } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';

/** Forks a script that calls `serve`, and gives `call(name, argument)` for its functions. */
export function startChild(script, env = {}) {
  const child = fork(script, {
    env: { ...process.env, ...env },
    execArgv: [],
    serialization: 'advanced',
    stdio: ['ignore', 2, 2, 'ipc'],
  });
  const waiting = new Map();
  const exited = once(child, 'exit');
  let lastId = 0;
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
    call: (name, argument) =>
      new Promise((resolve, reject) => {
        waiting.set(++lastId, { resolve, reject });
        child.send({ id: lastId, name, argument }, (error) => error && reject(error));
      }),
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
