import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { fastStartArgs } from './fast-starts';
import { closeLater, temporaryDirectory } from './leftovers';
import { programSettings } from './server';

export type Env = Record<string, string | undefined>;

export const PROJECT_ROOT = join(__dirname, '..', '..');
/** The built `hookjet` command. Name another build's to see whether a test fails there. */
export const HOOKJET_MAIN =
  process.env.TEST_HOOKJET_MAIN ?? join(PROJECT_ROOT, 'dist/apps/cli/src/main.js');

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
  /** Another build's main.js. */
  main?: string;
  /** It runs at a terminal, which shows both its outputs as `stdout`, and takes what is typed. */
  atTerminal?: boolean;
}

export interface CommandResult {
  code: number | null;
  stdout: string;
  stderr: string;
}

/** `hookjet ...args` while it runs, with what it has printed so far. */
export class RunningCommand {
  stdout = '';
  stderr = '';
  readonly result: Promise<CommandResult>;
  private readonly child: ChildProcessWithoutNullStreams;

  constructor(args: string[], options: CommandOptions = {}) {
    const words = [process.execPath, ...fastStartArgs(), options.main ?? HOOKJET_MAIN, ...args];
    const line = words.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(' ');
    const [file, ...rest] = options.atTerminal
      ? ['script', '-qefc', `exec ${line}`, '/dev/null']
      : words;
    this.child = spawn(file, rest, {
      env: environmentWith(options.env ?? {}),
      cwd: options.cwd ?? temporaryDirectory(),
    });
    closeLater(() => this.child.kill('SIGKILL'));
    // A command that fails early leaves its input unread.
    this.child.stdin.on('error', () => undefined);
    if (!options.atTerminal) this.child.stdin.end(options.input);
    this.child.stdout.setEncoding('utf8').on('data', (text) => (this.stdout += text));
    this.child.stderr.setEncoding('utf8').on('data', (text) => (this.stderr += text));
    this.result = once(this.child, 'close').then(([code]) => ({
      code,
      stdout: this.stdout,
      stderr: this.stderr,
    }));
  }

  type(keys: string): void {
    this.child.stdin.write(keys);
  }

  /** Ctrl-C. */
  stop(): Promise<CommandResult> {
    this.child.kill('SIGINT');
    return this.result;
  }
}

/** Runs `hookjet ...args` to its end. */
export function runHookjet(args: string[], options?: CommandOptions): Promise<CommandResult> {
  return new RunningCommand(args, options).result;
}
