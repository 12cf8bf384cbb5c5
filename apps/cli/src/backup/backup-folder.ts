import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { mkdir, open, readdir, readFile, writeFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { Readable, type Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import type { CopiedMessage, CopiedStreams } from '@hookjet/broker';
import { Failure } from '../failure';
import { hideFromGit } from '../run/data-directory';

const FORMAT = 1;
const MANIFEST = 'backup.json';
const MESSAGES = 'streams.jsonl.gz';

export interface Manifest {
  readonly release: string;
  readonly began_at: string;
  readonly database_id: string;
  readonly migrations: readonly string[];
  readonly secrets_key_ids: readonly string[];
  readonly streams: CopiedStreams;
  /** Those that `hookjet up` made up, and which are therefore nowhere else. */
  readonly keys?: { readonly operator_key?: string; readonly secrets_key?: string };
}

type Stored = Manifest & { format: number; sha256: Record<string, string> };

const fileOf = (table: string): string => `${table}.tsv.gz`;

/** A backup's files. The manifest is written last, so a backup that was cut short has none. */
export class BackupFolder {
  readonly path: string;
  private readonly sha256: Record<string, string> = {};

  constructor(path: string) {
    this.path = resolve(path);
  }

  async create(): Promise<void> {
    const names = await mkdir(this.path, { recursive: true, mode: 0o700 })
      .then(() => readdir(this.path))
      .catch((error: Error) => {
        throw new Failure(`${this.path} cannot be used: ${error.message}`);
      });
    // The root of a new volume has this.
    if (names.some((name) => name !== 'lost+found')) {
      const isUnfinished = names.includes(MESSAGES) && !names.includes(MANIFEST);
      const hint = isUnfinished
        ? '. It has an unfinished backup, which is of no use: delete it'
        : '';
      throw new Failure(`${this.path} is not empty${hint}`);
    }
    hideFromGit(this.path);
  }

  writeTable(table: string, rows: Readable): Promise<void> {
    return this.write(fileOf(table), rows);
  }

  readTable(table: string, into: Writable): Promise<void> {
    return pipeline(createReadStream(join(this.path, fileOf(table))), createGunzip(), into);
  }

  writeMessages(messages: AsyncIterable<CopiedMessage>): Promise<void> {
    async function* lines(): AsyncGenerator<string> {
      for await (const { data, ...rest } of messages) {
        yield `${JSON.stringify({ ...rest, data: data.toString('base64') })}\n`;
      }
    }
    return this.write(MESSAGES, Readable.from(lines(), { objectMode: false }));
  }

  async *readMessages(): AsyncGenerator<CopiedMessage> {
    const input = createReadStream(join(this.path, MESSAGES)).compose<Readable>(createGunzip());
    for await (const line of createInterface({ input })) {
      const message = JSON.parse(line) as Omit<CopiedMessage, 'data'> & { data: string };
      yield { ...message, data: Buffer.from(message.data, 'base64') };
    }
  }

  async finish(manifest: Manifest): Promise<void> {
    const stored: Stored = { format: FORMAT, ...manifest, sha256: this.sha256 };
    const text = `${JSON.stringify(stored, null, 2)}\n`;
    await writeFile(join(this.path, MANIFEST), text, { mode: 0o600, flush: true });
    const folder = await open(this.path);
    await folder.sync().finally(() => folder.close());
  }

  /** Reads every file through, so that a damaged backup is refused before anything is changed. */
  async verify(): Promise<Manifest> {
    const stored = await this.readManifest();
    if (stored.format !== FORMAT) throw new Failure('This backup was made by a later release');
    for (const [name, expected] of Object.entries(stored.sha256)) {
      const [file, hash] = [join(this.path, basename(name)), createHash('sha256')];
      await pipeline(createReadStream(file), hash).catch((error: Error) => {
        throw new Failure(`The backup is not whole: ${error.message}`);
      });
      if (hash.digest('hex') !== expected) throw new Failure(`The backup is damaged: ${file}`);
    }
    return stored;
  }

  private async readManifest(): Promise<Stored> {
    const file = join(this.path, MANIFEST);
    const bytes = await readFile(file).catch((error: Error) => {
      throw new Failure(`${this.path} is not a finished backup: ${error.message}`);
    });
    try {
      return JSON.parse(new TextDecoder().decode(bytes)) as Stored;
    } catch {
      // The parser's own message quotes the text, which may hold keys.
      throw new Failure(`The backup is damaged: ${file} is not JSON`);
    }
  }

  private async write(name: string, content: Readable): Promise<void> {
    const hash = createHash('sha256');
    const gzip = createGzip({ level: 1 }).on('data', (chunk: Buffer) => hash.update(chunk));
    const file = createWriteStream(join(this.path, name), {
      flags: 'wx',
      mode: 0o600,
      flush: true,
    });
    await pipeline(content, gzip, file);
    this.sha256[name] = hash.digest('hex');
  }
}
