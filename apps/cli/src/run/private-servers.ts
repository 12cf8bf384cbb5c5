import { existsSync, statSync } from 'node:fs';
import { mkdir, readdir, statfs } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Namespace, USUAL_PARTITIONS } from '@hookjet/broker';
import type { Settings } from '@hookjet/settings';
import type { Log } from '@hookjet/telemetry';
import { findNatsServer } from '../servers/find-nats-server';
import { findPostgres } from '../servers/find-postgres';
import { natsUrl, privateNats } from '../servers/nats';
import { freePort } from '../servers/ports';
import { privatePostgres, versionOfData } from '../servers/postgres';
import type { Search } from '../servers/programs';
import type { ServerProcess } from '../servers/server-process';
import type { DataDirectory } from './data-directory';

const RESTART_DELAY_MS = 1000;
/** The rest is left to Postgres and the system. */
const BROKER_SHARE_OF_DISK = 0.7;

/** A private NATS serves one machine, where more partitions than cores only mean smaller messages. */
const partitionsOfMachine = (): number =>
  Math.min(USUAL_PARTITIONS, Math.max(2, availableParallelism()));

/** The disk's free bytes, and those that this directory has taken already. */
async function roomFor(directory: string): Promise<number> {
  await mkdir(directory, { recursive: true, mode: 0o700 });
  const { bavail, bsize } = await statfs(directory);
  const names = await readdir(directory, { recursive: true });
  // A server left by a killed `up` may still be removing files.
  const sizeOf = (name: string): number =>
    statSync(join(directory, name), { throwIfNoEntry: false })?.size ?? 0;
  return names.reduce((sum, name) => sum + sizeOf(name), bavail * bsize);
}

/** The servers that `up` runs itself: each of NATS and Postgres whose URL is not set. */
export class PrivateServers {
  nats: ServerProcess | undefined;
  postgres: ServerProcess | undefined;
  natsProducerUrl: string | undefined;
  /** What the private NATS may fill. */
  private storageLimit: number | undefined;
  /** Set if it has no streams yet. */
  private partitions: number | undefined;
  private stopping = false;

  constructor(
    private readonly data: DataDirectory,
    private readonly log: Log,
  ) {}

  async start(settings: Settings): Promise<void> {
    const search: Search = { settings, say: (line) => process.stderr.write(`${line}\n`) };
    if (settings.natsUrl === '') {
      const directory = join(this.data.path, 'nats');
      const room = await roomFor(directory);
      this.storageLimit = Math.floor(room * BROKER_SHARE_OF_DISK);
      if (!existsSync(join(directory, 'jetstream'))) this.partitions = partitionsOfMachine();
      const port = await freePort();
      const { publishSubject, sourceSubjects } = new Namespace(settings.namespace);
      const producer = {
        user: 'producer',
        password: this.data.key('nats_producer_password'),
        subjects: [publishSubject, sourceSubjects],
      };
      this.natsProducerUrl = natsUrl(port, producer);
      this.nats = privateNats({
        program: await findNatsServer(search),
        directory,
        port,
        credentials: { user: 'hookjet', password: this.data.key('nats_token'), producer },
        config: { jetstream: { max_file_store: room } },
      });
    }
    if (settings.databaseUrl === '') {
      const directory = join(this.data.path, 'postgres');
      this.postgres = privatePostgres({
        program: await findPostgres(search, versionOfData(directory)),
        directory,
        port: await freePort(),
        password: this.data.key('postgres_password'),
      });
    }
    await Promise.all(this.servers().map((server) => server.start()));
    for (const server of this.servers()) void this.keepRunning(server);
  }

  /** What the private servers change of these settings. */
  settingsOver(
    given: Settings,
  ): Pick<Settings, 'storageLimit' | 'partitions' | 'natsUrl' | 'databaseUrl'> {
    return {
      storageLimit: given.storageLimit ?? this.storageLimit,
      partitions: given.partitions ?? this.partitions,
      natsUrl: this.nats?.url ?? given.natsUrl,
      databaseUrl: this.postgres?.url ?? given.databaseUrl,
    };
  }

  async stop(): Promise<void> {
    this.stopping = true;
    await Promise.all(this.servers().map((server) => server.stop()));
  }

  private servers(): ServerProcess[] {
    return [this.nats, this.postgres].filter((server) => server !== undefined);
  }

  private async keepRunning(server: ServerProcess): Promise<void> {
    const fields = { server: server.name, log_file: server.logFile };
    for (;;) {
      await server.exited;
      if (this.stopping) return;
      this.log.error(fields, 'A private server has ended, and will be started again');
      await sleep(RESTART_DELAY_MS);
      if (this.stopping) return;
      await server.start().catch((err: unknown) => {
        if (!this.stopping) this.log.error({ ...fields, err }, 'A private server did not start');
      });
    }
  }
}
