import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { closeLater, temporaryDirectory } from '../../../test/support';

export const ROOT = join(__dirname, '../../..');

/** Runs a tool in the project's root and returns its output. Throws all that it said if it fails. */
export function run(
  command: string,
  args: string[],
  options: { input?: string; env?: object } = {},
) {
  const { status, stdout, stderr, error } = spawnSync(command, args, {
    cwd: ROOT,
    encoding: 'utf8',
    input: options.input,
    env: { ...process.env, ...options.env },
    maxBuffer: 64 * 1024 * 1024,
  });
  if (status !== 0) throw new Error(`${command} failed: ${error?.message ?? stderr + stdout}`);
  return stdout;
}

/** Starts a server, which is killed after the file's tests. `exited` gives its exit code. */
export function launch(command: string, args: string[], env = process.env, cwd = ROOT) {
  const child = spawn(command, args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
  const exited = once(child, 'close').then(([code]) => code as number | null);
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  const stop = (signal: NodeJS.Signals) => {
    child.kill(signal);
    return exited;
  };
  closeLater(() => stop('SIGKILL'));
  return { exited, stop, output: () => output };
}

export function scratchDirectory() {
  const path = temporaryDirectory();
  function write(name: string, content: string) {
    const file = join(path, name);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
    return file;
  }
  return { path, write };
}
