import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { nkeys } from 'nats';
import { temporaryDirectory } from './leftovers';

type KeyPair = ReturnType<typeof nkeys.createUser>;

const UNLIMITED = { subs: -1, data: -1, payload: -1 };

function jwt(issuer: KeyPair, subject: KeyPair, nats: object): string {
  const claims = {
    iss: issuer.getPublicKey(),
    sub: subject.getPublicKey(),
    nats: { ...nats, version: 2 },
  };
  const signed = [{ typ: 'JWT', alg: 'ed25519-nkey' }, claims]
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
  return `${signed}.${Buffer.from(issuer.sign(Buffer.from(signed))).toString('base64url')}`;
}

/**
 * An account with limits by tier, as hosted NATS has, which only an operator's signature can give.
 * Returns the server's configuration, and a user's file for HOOKJET_NATS_CREDS_FILE.
 */
export function tieredAccount(tiers: object) {
  const [operator, system, account, user] = [
    nkeys.createOperator(),
    nkeys.createAccount(),
    nkeys.createAccount(),
    nkeys.createUser(),
  ];
  const accountJwt = (of: KeyPair, more = {}): string =>
    jwt(operator, of, {
      type: 'account',
      limits: { ...UNLIMITED, conn: -1, imports: -1, exports: -1, wildcards: true, ...more },
    });
  const block = (name: string, text: string): string =>
    `-----BEGIN ${name}-----\n${text}\n------END ${name}------\n`;
  const credsFile = join(temporaryDirectory(), 'user.creds');
  writeFileSync(
    credsFile,
    block('NATS USER JWT', jwt(account, user, { type: 'user', ...UNLIMITED })) +
      block('USER NKEY SEED', Buffer.from(user.getSeed()).toString()),
  );
  const config = {
    authorization: undefined,
    operator: jwt(operator, operator, { type: 'operator' }),
    system_account: system.getPublicKey(),
    resolver: 'MEMORY',
    resolver_preload: {
      [system.getPublicKey()]: accountJwt(system),
      [account.getPublicKey()]: accountJwt(account, { tiered_limits: tiers }),
    },
  };
  return { config, credsFile };
}
