import type { ChildProcess } from 'node:child_process';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort, spawnTied } from '../../apps/cli/src/servers';
import { Api, type Json } from './api';
import {
  environmentWith,
  HOOKJET_MAIN,
  RunningCommand,
  type CommandOptions,
  type CommandResult,
  type Env,
} from './command';
import { fastStartArgs } from './fast-starts';
import { closeLater, temporaryDirectory } from './leftovers';
import { until } from './until';

export type Role = 'up' | 'api' | 'worker' | 'fanout' | 'delivery' | 'relay';

export interface AppOptions {
  /** What starting waits for: `/readyz` (the default), only `/healthz`, or nothing. */
  waitFor?: 'ready' | 'alive' | 'nothing';
  args?: string[];
  /** Options for Node itself, such as `--cpu-prof`. */
  nodeArgs?: string[];
  /** A command that runs it in its own place, such as `strace -D`. */
  under?: string[];
  /** Another build's main.js. */
  main?: string;
}

/** A running app as seen from outside: its addresses, log and metrics. */
export class AppView {
  readonly url: string;
  readonly grpcAddress: string;
  readonly opsUrl: string;
  readonly operatorKey: string;
  /** The API, with the operator's key. */
  readonly api: Api;

  constructor(
    readonly env: Env,
    readonly logFile: string,
  ) {
    this.url = `http://127.0.0.1:${env.HOOKJET_HTTP_PORT}`;
    this.grpcAddress = `127.0.0.1:${env.HOOKJET_GRPC_PORT}`;
    this.opsUrl = `http://127.0.0.1:${env.HOOKJET_OPS_PORT}`;
    this.operatorKey = env.HOOKJET_OPERATOR_KEY ?? '';
    this.api = new Api(this.url, this.operatorKey);
  }

  /** Everything that it has written, over all its runs. */
  output(): string {
    return readFileSync(this.logFile, 'utf8');
  }

  /** Its log lines, parsed: `{ level: 'warn', msg, ...fields }`. */
  logs(): Json[] {
    const lines = this.output().split('\n').slice(0, -1);
    return lines.filter((line) => line.startsWith('{')).map((line) => JSON.parse(line));
  }

  /** Runs a client command against it. */
  run(args: string[], options?: CommandOptions): Promise<CommandResult> {
    return this.launch(args, options).result;
  }

  /** Likewise for one that keeps running. */
  launch(args: string[], options: CommandOptions = {}): RunningCommand {
    const env = { HOOKJET_URL: this.url, HOOKJET_KEY: this.operatorKey, ...options.env };
    return new RunningCommand(args, { ...options, env });
  }

  async isReady(): Promise<boolean> {
    return (await this.ops('/readyz')).status === 200;
  }

  ops(path: string): ReturnType<Api['get']> {
    return new Api(this.opsUrl).get(path, { timeout: 10_000 });
  }

  /** The sum of a metric's series that have these labels; 0 if there is none. */
  async metric(name: string, labels: Record<string, string> = {}): Promise<number> {
    const pairs = Object.entries(labels).map(([label, value]) => `${label}="${value}"`);
    return (await this.ops('/metrics')).text
      .split('\n')
      .filter(
        (line) => line.split(/[{ ]/)[0] === name && pairs.every((pair) => line.includes(pair)),
      )
      .reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);
  }
}

/** One `hookjet` process that a test can break. It comes back on the same ports. */
export class App extends AppView {
  /** The latest process's exit code, which is null if a signal ended it. */
  exited: Promise<number | null> = Promise.resolve(null);
  private child: ChildProcess | undefined;

  constructor(
    readonly role: Role,
    env: Env,
    /** Its working directory, where `up` makes `.hookjet`. */
    readonly directory: string,
    private options: AppOptions,
  ) {
    super(env, join(directory, 'output.log'));
    closeLater(() => this.kill());
  }

  get pid(): number | undefined {
    return this.child?.pid;
  }

  /** Starts it again, with these settings changed from now on. */
  async start(changes: Env = {}, waitFor = this.options.waitFor ?? 'ready'): Promise<void> {
    if (this.child) throw new Error(`hookjet ${this.role} is still running`);
    const { args = [], nodeArgs = [], under = [], main = HOOKJET_MAIN } = this.options;
    const node = [process.execPath, ...fastStartArgs(), ...nodeArgs];
    const [file, ...rest] = [...under, ...node, main, this.role, ...args];
    const output = openSync(this.logFile, 'a');
    const child = spawnTied(file, rest, {
      env: environmentWith(Object.assign(this.env, changes)),
      cwd: this.directory,
      signal: 'SIGKILL',
      output,
    });
    closeSync(output);
    this.child = child;
    this.exited = new Promise((resolve) => child.once('exit', resolve));
    child.once('exit', () => (this.child = undefined));
    if (waitFor !== 'nothing') await this.answer(waitFor === 'ready' ? '/readyz' : '/healthz');
  }

  /** Has it run the build under test from its next start on, in the same directory. */
  upgrade(): void {
    this.options = { ...this.options, main: undefined };
  }

  /** A graceful stop. Resolves to the exit code. */
  stop(): Promise<number | null> {
    this.child?.kill('SIGTERM');
    this.thaw();
    return this.exited;
  }

  /** `kill -9`. */
  async kill(): Promise<void> {
    this.child?.kill('SIGKILL');
    await this.exited;
  }

  async restart(changes: Env = {}): Promise<void> {
    await this.stop();
    await this.start(changes);
  }

  freeze(): void {
    this.child?.kill('SIGSTOP');
  }

  thaw(): void {
    this.child?.kill('SIGCONT');
  }

  private async answer(path: string): Promise<void> {
    const answersOrEnded = async (): Promise<boolean> => {
      if (!this.child) return true;
      const { status, text } = await this.ops(path);
      if (status !== 200) throw new Error(text);
      return true;
    };
    const what = `${path} of hookjet ${this.role}`;
    const fault = await until(answersOrEnded, { timeout: 100_000, what }).then(
      () => (this.child ? undefined : `hookjet ${this.role} ended while starting`),
      (error: Error) => error.message,
    );
    if (fault) throw new Error(`${fault}\n${this.output().slice(-4000)}`);
  }
}

/** Runs `hookjet ROLE` from dist/ on free ports, with exactly these other settings. */
export async function startApp(role: Role, env: Env, options: AppOptions = {}): Promise<App> {
  const ports = {
    HOOKJET_HTTP_PORT: String(await freePort()),
    HOOKJET_GRPC_PORT: String(await freePort()),
    HOOKJET_OPS_PORT: String(await freePort()),
  };
  // A thread costs a second of CPU at each start. `HOOKJET_THREADS: undefined` asks for the default.
  // An earlier release would refuse the setting.
  const threads = options.main ? {} : { HOOKJET_THREADS: process.env.TEST_THREADS ?? '1' };
  const app = new App(role, { ...ports, ...threads, ...env }, temporaryDirectory(), options);
  await app.start();
  return app;
}
