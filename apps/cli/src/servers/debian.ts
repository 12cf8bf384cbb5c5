import { execFile } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { chmod, mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { Failure } from '../failure';

/** The servers and their libraries; not the service scripts, nor Perl and LLVM for their sake. */
const NEEDED = /^(nats-server$|postgresql-\d|postgresql-client-\d|lib(?!llvm|z3|.*perl))/;

/**
 * Unpacks a package, and the libraries that this system lacks for it, under `root`. Apt works on
 * lists of its own, so this needs no privileges and starts no service.
 */
export async function unpackFromApt(name: string, root: string): Promise<void> {
  let work: string | undefined;
  try {
    await mkdir(dirname(root), { recursive: true });
    work = await mkdtemp(`${root}.`);
    await download(name, work);
    const unpacked = join(work, 'root');
    for (const file of await readdir(work)) {
      if (file.endsWith('.deb')) await run(work, 'dpkg-deb', '--extract', file, unpacked);
    }
    // It appears whole or not at all, also when two processes fetch it at once.
    await rename(unpacked, root).catch((error: unknown) => {
      if (!existsSync(root)) throw error;
    });
  } catch (error) {
    const reason = (error as Error).message.trim().split('\n').at(-1);
    throw new Failure(
      `${name} could not be fetched (${reason}). Run: sudo apt-get install ${name}`,
    );
  } finally {
    if (work !== undefined) await rm(work, { recursive: true, force: true });
  }
}

async function download(name: string, work: string): Promise<void> {
  // As root, apt downloads as a user of its own, who must be able to get in.
  await chmod(work, 0o755);
  await mkdir(join(work, 'lists/partial'), { recursive: true });
  await mkdir(join(work, 'cache/archives/partial'), { recursive: true });
  const options = [`-oDir::State::Lists=${work}/lists`, `-oDir::Cache=${work}/cache`];
  const apt = (...args: string[]): Promise<string> => run(work, 'apt-get', ...options, ...args);

  // One broken third-party source fails the update; if ours is missing, the next step says so.
  await apt('update', '-oAcquire::Languages=none').catch(() => undefined);
  const plan = await apt('install', '--simulate', '--no-install-recommends', name);
  const missing = [...plan.matchAll(/^Inst (\S+)/gm)].map(([, found = '']) => found);
  await apt('download', ...new Set([name, ...missing.filter((found) => NEEDED.test(found))]));
}

async function run(cwd: string, file: string, ...args: string[]): Promise<string> {
  const env = { ...process.env, LC_ALL: 'C' };
  return (await promisify(execFile)(file, args, { cwd, env })).stdout;
}

/** Where the libraries unpacked under `root` are, for LD_LIBRARY_PATH. */
export function libraryPath(root: string): string {
  return [join(root, 'usr/lib'), join(root, 'lib')]
    .filter((directory) => existsSync(directory))
    .flatMap((directory) => readdirSync(directory).map((name) => join(directory, name)))
    .filter((directory) => directory.includes('-linux-'))
    .join(':');
}
