import { readdirSync, readFileSync } from 'node:fs';
import type { Search, ServerProcess } from '../../apps/cli/src/servers';
import { validateSettings } from '../../libs/settings/src';
import { closeLater, removeDirectory } from './leftovers';
import { until } from './until';

const PROGRAM_SETTINGS = [
  'HOOKJET_CACHE_DIR',
  'HOOKJET_NATS_SERVER_BIN',
  'HOOKJET_NATS_DOWNLOAD_URL',
  'HOOKJET_POSTGRES_BIN_DIR',
];

/** The only settings that tests take from outside: those that choose the servers' programs. */
export const programSettings = Object.fromEntries(
  PROGRAM_SETTINGS.map((name) => [name, process.env[name]]),
);

export const search: Search = {
  settings: validateSettings(programSettings),
  say: (line) => process.stderr.write(`${line}\n`),
};

/** A real server that a test can break. It always comes back on the same port. */
export class TestServer {
  private frozen: number[] = [];

  constructor(
    private readonly server: ServerProcess,
    readonly directory: string,
    /** Its other processes, which a kill or a freeze must reach too. */
    private readonly workers: () => Promise<number[]> = async () => [],
  ) {
    closeLater(() => this.close());
  }

  get pid(): number | undefined {
    return this.server.pid;
  }

  get logFile(): string {
    return this.server.logFile;
  }

  /** Resolves when it answers. */
  async start(): Promise<void> {
    if (this.pid === undefined) await this.server.start();
  }

  async stop(): Promise<void> {
    this.thaw();
    await this.server.stop();
  }

  /** `kill -9`. */
  async kill(): Promise<void> {
    signal(await this.processes(), 'SIGKILL');
    this.frozen = [];
    await this.server.exited;
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.start();
  }

  async freeze(): Promise<void> {
    this.frozen = await this.processes();
    signal(this.frozen, 'SIGSTOP');
    // On a busy machine the threads run on for some milliseconds: enough to answer a request.
    await until(() => this.frozen.every(hasStopped), { interval: 2, what: 'the server to freeze' });
  }

  thaw(): void {
    signal(this.frozen.splice(0), 'SIGCONT');
  }

  /** Ends it for good, and removes its data. */
  async close(): Promise<void> {
    await this.kill();
    await removeDirectory(this.directory);
  }

  private async processes(): Promise<number[]> {
    if (this.pid === undefined) return [];
    return this.frozen.length > 0 ? this.frozen : [this.pid, ...(await this.workers())];
  }
}

function signal(pids: number[], name: NodeJS.Signals): void {
  for (const pid of pids) {
    try {
      process.kill(pid, name);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
    }
  }
}

/** True too if it has gone, or the system has no /proc to tell by. */
function hasStopped(pid: number): boolean {
  const tasks = `/proc/${pid}/task`;
  try {
    return readdirSync(tasks).every((task) =>
      /\) [TtZX] /.test(readFileSync(`${tasks}/${task}/stat`, 'utf8')),
    );
  } catch {
    return true;
  }
}
