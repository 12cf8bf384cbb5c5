import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { createSecureContext, rootCertificates, type SecureContext } from 'node:tls';
import { type PostgresUrl, refuseDatabaseUrl } from '@hookjet/settings';

/** Where Debian, Red Hat, SUSE, and Alpine or macOS keep the system's authorities. */
const SYSTEM_BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
];

/** What libpq looks for in ~/.postgresql. */
const USUAL_FILES = {
  sslrootcert: 'root.crt',
  sslcrl: 'root.crl',
  sslcert: 'postgresql.crt',
  sslkey: 'postgresql.key',
};

export interface TlsContext {
  readonly secureContext: SecureContext;
  readonly checksAuthority: boolean;
}

const readIfThere = (path: string | undefined): string | undefined =>
  path && existsSync(path) ? readFileSync(path, 'utf8') : undefined;

function read(url: PostgresUrl, name: keyof typeof USUAL_FILES): string | undefined {
  const path = url[name];
  try {
    if (path) return readFileSync(path, 'utf8');
    return readIfThere(join(homedir(), '.postgresql', USUAL_FILES[name]));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    // An account with no home has none of the usual files.
    if (!path && code === 'ERR_SYSTEM_ERROR') return undefined;
    return refuseDatabaseUrl(`cannot use the file of ${name} (${code})`);
  }
}

function systemAuthorities(): string {
  const { SSL_CERT_FILE, NODE_EXTRA_CA_CERTS } = process.env;
  const bundle = readIfThere(SSL_CERT_FILE ?? SYSTEM_BUNDLES.find(existsSync));
  return [bundle ?? rootCertificates, readIfThere(NODE_EXTRA_CA_CERTS) ?? ''].flat().join('\n');
}

let latest: { source: string; context: SecureContext } | undefined;

/** Reads the files afresh, so that a renewed certificate needs no restart. */
export function tlsContextFor(url: PostgresUrl): TlsContext {
  const ca = url.sslrootcert === 'system' ? systemAuthorities() : read(url, 'sslrootcert');
  if (url.sslmode === 'verify-ca' && ca === undefined) {
    refuseDatabaseUrl('needs sslrootcert with sslmode=verify-ca');
  }
  if (ca?.includes('CERTIFICATE-----') === false) {
    refuseDatabaseUrl('needs sslrootcert to hold a certificate in PEM');
  }
  const cert = read(url, 'sslcert');
  const key = cert || url.sslkey ? read(url, 'sslkey') : undefined;
  if (!cert !== !key) refuseDatabaseUrl('needs both sslcert and sslkey, or neither');
  const options = {
    ca,
    cert,
    key,
    crl: read(url, 'sslcrl'),
    passphrase: url.sslpassword,
    minVersion: url.ssl_min_protocol_version,
    maxVersion: url.ssl_max_protocol_version,
  };
  // Parsing a system's authorities holds the event loop for tens of milliseconds.
  const source = JSON.stringify(options);
  try {
    if (latest?.source !== source) latest = { source, context: createSecureContext(options) };
  } catch (error) {
    refuseDatabaseUrl(
      `cannot use its sslcert, sslkey, sslpassword or sslcrl: ${(error as Error).message}`,
    );
  }
  const checksAuthority = ca !== undefined || url.sslmode === 'verify-full';
  return { secureContext: latest.context, checksAuthority };
}
