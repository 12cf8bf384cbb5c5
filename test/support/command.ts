import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { closeLater, temporaryDirectory } from './leftovers';
import { programSettings } from './server';

export type Env = Record<string, string | undefined>;

export const PROJECT_ROOT = join(__dirname, '..', '..');
/** The built `hookjet` command. */
export const HOOKJET_MAIN = join(PROJECT_ROOT, 'dist/apps/cli/src/main.js');

/** These settings and no others, whatever the developer's shell has set. */
export function environmentWith(env: Env): Env {
  const outer = Object.entries(process.env).filter(([name]) => !name.startsWith('HOOKJET_'));
  return { ...Object.fromEntries(outer), ...programSettings, ...env };
}

export interface CommandOptions {
  env?: Env;
  input?: string | Buffer;
  /** An empty directory unless given, so that no `.env` is found. */
  cwd?: string;
}

export interface CommandResult {
  code: number | null;
  stdout: string;
  stderr: string;
}

/** Runs `hookjet ...args` to its end. */
export async function runHookjet(
  args: string[],
  options: CommandOptions = {},
): Promise<CommandResult> {
  const child = spawn(process.execPath, [HOOKJET_MAIN, ...args], {
    env: environmentWith(options.env ?? {}),
    cwd: options.cwd ?? temporaryDirectory(),
  });
  closeLater(() => child.kill('SIGKILL'));
  // A command that fails early leaves its input unread.
  child.stdin.on('error', () => undefined).end(options.input);
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  return { code, stdout, stderr };
}
