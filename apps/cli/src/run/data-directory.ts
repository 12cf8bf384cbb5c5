import { randomBytes } from 'node:crypto';
import {
  appendFileSync,
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { hostname } from 'node:os';
import { join, relative, resolve } from 'node:path';
import { Failure } from '../failure';
import { tryLock } from '../servers/file-lock';

const OUR_FILES = ['/keys.json*', '/running.json*', '/lock', '/nats/', '/postgres/'];

/** Whether the data shares its directory with someone's project, which must stay in git's sight. */
function holdsAProject(directory: string): boolean {
  const isAroundUs = !/^\.\.(\/|$)/.test(relative(directory, process.cwd()));
  return isAroundUs || existsSync(join(directory, '.git'));
}

/** Keeps `git add .` from taking a data directory's keys and payloads, wherever it lies. */
export function hideFromGit(directory: string): void {
  const file = join(directory, '.gitignore');
  const text = existsSync(file) ? readFileSync(file, 'utf8') : '';
  const present = new Set(text.split('\n').map((line) => line.trim()));
  const missing = (holdsAProject(directory) ? OUR_FILES : ['*']).filter((it) => !present.has(it));
  if (missing.length === 0) return;
  const lineEnd = text === '' || text.endsWith('\n') ? '' : '\n';
  appendFileSync(file, `${lineEnd}# Hookjet's keys and data.\n${missing.join('\n')}\n`);
}

const GENERATORS = {
  operator_key: (): string => `hj_operator_${randomBytes(24).toString('hex')}`,
  secrets_key: (): string => randomBytes(32).toString('base64'),
  nats_token: (): string => randomBytes(24).toString('hex'),
  nats_producer_password: (): string => randomBytes(24).toString('hex'),
  postgres_password: (): string => randomBytes(24).toString('hex'),
};
type KeyName = keyof typeof GENERATORS;

/** How other commands find the local `up`. */
export interface Running {
  pid: number;
  url: string;
  grpc_address: string;
  ops_url: string;
  namespace?: string;
  /** Only those of private servers. */
  nats_url?: string;
  /** A user who can only publish events. */
  nats_producer_url?: string;
  database_url?: string;
}

/** What `hookjet up` keeps: generated keys, its addresses, and the private servers' data. */
export class DataDirectory {
  readonly path: string;

  constructor(path: string) {
    this.path = resolve(path);
  }

  /** Makes the directory this process's own until it ends. */
  lock(): void {
    try {
      mkdirSync(this.path, { recursive: true, mode: 0o700 });
      if (tryLock(join(this.path, 'lock')) !== undefined) {
        hideFromGit(this.path);
        return this.withdraw();
      }
    } catch (error) {
      throw new Failure(`HOOKJET_DATA_DIR cannot be used: ${(error as Error).message}`);
    }
    const pid = this.running()?.pid;
    const holder = pid === undefined ? '' : ` (process ${pid})`;
    throw new Failure(`Another hookjet up${holder} is using ${this.path}`);
  }

  /** Names whoever has the lock. A copy of the directory gives another name. */
  holderName(): string {
    const { dev, ino } = statSync(join(this.path, 'lock'));
    return `${hostname()}-up-${dev}-${ino}`;
  }

  keys(): Partial<Record<KeyName, string>> {
    return this.read('keys.json') ?? {};
  }

  /** The kept key, which is generated the first time that it is needed. */
  key(name: KeyName): string {
    const kept = this.keys()[name];
    const key = kept ?? GENERATORS[name]();
    if (kept === undefined) this.keep({ [name]: key });
    return key;
  }

  keep(keys: Partial<Record<KeyName, string>>): void {
    this.write('keys.json', { ...this.keys(), ...keys });
  }

  running(): Running | undefined {
    return this.read('running.json');
  }

  announce(running: Running): void {
    this.write('running.json', running);
  }

  withdraw(): void {
    rmSync(join(this.path, 'running.json'), { force: true });
  }

  private read<T>(name: string): T | undefined {
    const file = join(this.path, name);
    if (!existsSync(file)) return undefined;
    try {
      return JSON.parse(readFileSync(file, 'utf8')) as T;
    } catch (error) {
      // The parser's own message quotes the text, which holds keys.
      const reason = error instanceof SyntaxError ? 'it is not JSON' : (error as Error).message;
      throw new Failure(`${file} cannot be read: ${reason}`);
    }
  }

  /** Flushed and renamed into place: a lost secrets key would lose every endpoint's secret. */
  private write(name: string, content: object): void {
    const file = join(this.path, name);
    const text = JSON.stringify({ version: 1, ...content }, null, 2);
    writeFileSync(`${file}.new`, `${text}\n`, { mode: 0o600, flush: true });
    renameSync(`${file}.new`, file);
    const directory = openSync(this.path, 'r');
    fsyncSync(directory);
    closeSync(directory);
  }
}
