import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createAuthority, type Certificate } from './certificates';
import type { Env } from './command';
import { closeLater, temporaryDirectory } from './leftovers';
import { startResolver, type StubResolver } from './resolver';

export interface Surroundings {
  env: Env;
  /** The apps trust the certificates that this issues. */
  authority: Certificate;
  resolver: StubResolver;
}

/** New keys, and a world in which customers' names resolve to loopback and may be reached there. */
export async function createSurroundings(): Promise<Surroundings> {
  const [authority, resolver] = await Promise.all([createAuthority(), startResolver()]);
  closeLater(() => resolver.close());
  const authorityFile = join(temporaryDirectory(), 'authority.pem');
  writeFileSync(authorityFile, authority.cert);
  const env = {
    HOOKJET_OPERATOR_KEY: randomBytes(24).toString('hex'),
    HOOKJET_SECRETS_KEY: randomBytes(32).toString('base64'),
    HOOKJET_ALLOW_NETWORKS: '127.0.0.0/8',
    HOOKJET_DNS_SERVERS: resolver.address,
    NODE_EXTRA_CA_CERTS: authorityFile,
  };
  return { env, authority, resolver };
}
