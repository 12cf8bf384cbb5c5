import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { chmod, mkdir, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parse } from 'dotenv';
import { run, unpackInto } from './unpack';

/** The servers and their libraries; not the service scripts, nor Perl and LLVM for their sake. */
const NEEDED = /^(postgresql-\d|postgresql-client-\d|lib(?!llvm|z3|.*perl))/;
const KEYRING = '/usr/share/keyrings/debian-archive-keyring.gpg';
/** Before this, the C library is too old for the programs of later releases. */
const OLDEST_DEBIAN = 12;
const SUITE_ALIASES = ['stable', 'oldstable', 'oldoldstable', 'testing', 'unstable', 'sid'];

type Apt = (...args: string[]) => Promise<string>;

/** Unpacks a package, and the libraries that this system lacks for it, under `root`. */
export function unpackFromApt(name: string, root: string): Promise<void> {
  return unpackPackages(root, async (apt) => {
    // One broken third-party source fails the update; if ours is missing, the next step says so.
    await apt('update').catch(() => undefined);
    const plan = await apt('install', '--simulate', '--no-install-recommends', name);
    const missing = [...plan.matchAll(/^Inst (\S+)/gm)].map(([, found = '']) => found);
    await apt('download', ...new Set([name, ...missing.filter((found) => NEEDED.test(found))]));
  });
}

/**
 * Unpacks one package of another Debian release under `root`. It comes from this system's own
 * mirror, and apt checks it against Debian's keyring.
 */
export function unpackFromSuite(name: string, suite: string, root: string): Promise<void> {
  return unpackPackages(root, async (apt, work) => {
    const sources = join(work, 'sources.list');
    const ours = [`-oDir::Etc::SourceList=${sources}`, '-oDir::Etc::SourceParts=/dev/null'];
    // A system that prefers its own release by name would not find that name in our list.
    ours.push('-oAPT::Default-Release=');
    let failure: unknown;
    for (const mirror of await mirrors(apt)) {
      await writeFile(sources, `deb [signed-by=${KEYRING}] ${mirror} ${suite} main\n`);
      try {
        await apt(...ours, 'update', '--error-on=any');
        return void (await apt(...ours, 'download', `${name}/${suite}`));
      } catch (error) {
        failure ??= error;
      }
    }
    throw (failure as Error | undefined) ?? new Error("apt's sources name no Debian mirror");
  });
}

/** Whether this is a Debian on which `unpackFromSuite` gives a program that runs. */
export function runsOtherSuites(): boolean {
  // Testing and unstable have no number.
  const { ID, VERSION_ID = Infinity } = osRelease();
  return ID === 'debian' && Number(VERSION_ID) >= OLDEST_DEBIAN && existsSync(KEYRING);
}

function osRelease(): Record<string, string | undefined> {
  return existsSync('/etc/os-release') ? parse(readFileSync('/etc/os-release')) : {};
}

/** The sources that may be Debian's archive, likeliest first. The keyring tells which really is. */
async function mirrors(apt: Apt): Promise<Set<string>> {
  const format = '$(RELEASE) $(REPO_URI)';
  const listing = await apt('indextargets', '--no-release-info', '--format', format);
  const sources = listing.split('\n').map((line) => line.split(' '));
  return new Set(
    [osRelease().VERSION_CODENAME, ...SUITE_ALIASES].flatMap((suite) =>
      sources.flatMap(([release, uri]) => (release === suite && uri ? [uri] : [])),
    ),
  );
}

/** Apt works on lists of its own, so this needs no privileges and starts no service. */
function unpackPackages(
  root: string,
  download: (apt: Apt, work: string) => Promise<void>,
): Promise<void> {
  return unpackInto(root, async (work, unpacked) => {
    // As root, apt downloads as a user of its own, who must be able to get in.
    await chmod(work, 0o755);
    await mkdir(join(work, 'lists/partial'), { recursive: true });
    await mkdir(join(work, 'cache/archives/partial'), { recursive: true });
    const options = [
      `-oDir::State::Lists=${work}/lists`,
      `-oDir::Cache=${work}/cache`,
      '-oAcquire::Languages=none',
    ];
    await download((...args) => run(work, 'apt-get', ...options, ...args), work);
    for (const file of await readdir(work)) {
      if (file.endsWith('.deb')) await run(work, 'dpkg-deb', '--extract', file, unpacked);
    }
  });
}

/** Where the libraries unpacked under `root` are, for LD_LIBRARY_PATH. */
export function libraryPath(root: string): string {
  return [join(root, 'usr/lib'), join(root, 'lib')]
    .filter((directory) => existsSync(directory))
    .flatMap((directory) => readdirSync(directory).map((name) => join(directory, name)))
    .filter((directory) => directory.includes('-linux-'))
    .join(':');
}
