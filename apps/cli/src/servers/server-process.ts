import type { ChildProcess } from 'node:child_process';
import { closeSync, openSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../failure';
import { waitForLock } from './file-lock';
import { spawnTied, type TiedOptions } from './tied-process';

/** Recovering a large store after a crash can take minutes. */
const START_TIMEOUT_MS = 600_000;
const LOCK_TIMEOUT_MS = 60_000;

/** The server's own directory, by a path that works under parents that its user may not enter. */
export const INHERITED_DIRECTORY = '/proc/self/fd/3';

export interface ServerSpec extends Pick<TiedOptions, 'env' | 'uid' | 'gid' | 'signal'> {
  name: string;
  url: string;
  /** Holds its data, lock and log. */
  directory: string;
  file: string;
  args: string[];
  /** How long it may take to stop before it is killed. */
  stopTimeoutMs: number;
  /** Runs before each start, when no earlier instance is left. */
  prepare(run: (file: string, args: string[]) => Promise<void>): Promise<void>;
  answers(): Promise<boolean>;
}

/** A private NATS or Postgres. It can be started again, on the same port and data. */
export class ServerProcess {
  readonly name: string;
  readonly url: string;
  readonly directory: string;
  readonly logFile: string;
  /** Resolves when the latest process has gone. */
  exited: Promise<void> = Promise.resolve();
  private child: ChildProcess | undefined;

  constructor(private readonly spec: ServerSpec) {
    this.name = spec.name;
    this.url = spec.url;
    this.directory = spec.directory;
    this.logFile = join(spec.directory, 'server.log');
    rmSync(this.logFile, { force: true });
  }

  /** Undefined while it is not running. */
  get pid(): number | undefined {
    return this.child?.pid;
  }

  answers(): Promise<boolean> {
    return this.spec.answers();
  }

  async start(): Promise<void> {
    // The server inherits the lock, so one left by a killed `up` holds it until it has stopped.
    const lock = await waitForLock(join(this.directory, 'lock'), LOCK_TIMEOUT_MS);
    try {
      await this.spec.prepare(async (file, args) => {
        if ((await this.launch(file, args, lock)) !== 0) throw this.failure('could not be set up');
      });
      void this.launch(this.spec.file, this.spec.args, lock);
    } finally {
      closeSync(lock);
    }
    for (const deadline = Date.now() + START_TIMEOUT_MS; ; await sleep(50)) {
      if (await this.answers()) return;
      if (!this.child || Date.now() > deadline) throw this.failure('did not start');
    }
  }

  async stop(): Promise<void> {
    this.child?.kill(this.spec.signal);
    this.child?.kill('SIGCONT');
    const lastResort = setTimeout(() => this.child?.kill('SIGKILL'), this.spec.stopTimeoutMs);
    await this.exited;
    clearTimeout(lastResort);
  }

  private launch(file: string, args: string[], lock: number): Promise<number | null> {
    const { env, uid, gid, signal } = this.spec;
    const output = openSync(this.logFile, 'a', 0o600);
    const directory = openSync(this.directory, 'r');
    const descriptors = [directory, lock];
    const child = spawnTied(file, args, { cwd: '/', env, uid, gid, signal, output, descriptors });
    closeSync(output);
    closeSync(directory);
    const code = new Promise<number | null>((resolve) => {
      child.once('exit', resolve).once('error', () => resolve(null));
    });
    this.child = child;
    this.exited = code.then(() => (this.child = undefined));
    return code;
  }

  private failure(what: string): Failure {
    const lines = readFileSync(this.logFile, 'utf8').trim().split('\n').reverse();
    const reason = lines.find((line) => /FATAL|FTL|error/.test(line)) ?? lines[0];
    return new Failure(`The private ${this.name} ${what}: ${reason} (see ${this.logFile})`);
  }
}
