import { createHash } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { EnvHttpProxyAgent, fetch } from 'undici';
import { run, unpackInto } from './unpack';

const MAKERS_RELEASES = 'https://github.com/nats-io/nats-server/releases/download';
const CHECKSUMS = 'SHA256SUMS';
const DOWNLOAD_TIMEOUT_MS = 300_000;

/** Where the makers' name for a processor is not Node's. */
const ARCHITECTURES: Record<string, string> = {
  x64: 'amd64',
  ia32: '386',
  arm: 'arm7',
  ppc64: 'ppc64le',
};

/** Unpacks the makers' own Linux build under `root`, if it matches the checksums of its release. */
export function unpackNatsRelease(
  version: string,
  root: string,
  releases = MAKERS_RELEASES,
): Promise<void> {
  const architecture = ARCHITECTURES[process.arch] ?? process.arch;
  const name = `nats-server-v${version}-linux-${architecture}.tar.gz`;
  return unpackInto(root, async (work, unpacked) => {
    const checksums = await download(`${releases}/v${version}`, CHECKSUMS);
    const [expected] =
      checksums
        .toString()
        .split('\n')
        .map((line) => line.trim().split(/\s+\*?/))
        .find(([, file]) => file === name) ?? [];
    if (expected === undefined) throw new Error(`${CHECKSUMS} does not list ${name}`);

    const archive = await download(`${releases}/v${version}`, name);
    if (createHash('sha256').update(archive).digest('hex') !== expected.toLowerCase()) {
      throw new Error(`${name} does not match its checksum`);
    }
    await writeFile(join(work, name), archive);
    await run(work, 'tar', '-xzf', name, '--no-same-owner', '--strip-components=1', '-C', unpacked);
  });
}

async function download(directory: string, name: string): Promise<Buffer> {
  const dispatcher = new EnvHttpProxyAgent();
  try {
    const signal = AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS);
    const response = await fetch(`${directory}/${name}`, { dispatcher, signal });
    if (!response.ok) throw new Error(`${name} was answered with ${response.status}`);
    return Buffer.from(await response.arrayBuffer());
  } finally {
    await dispatcher.destroy();
  }
}
