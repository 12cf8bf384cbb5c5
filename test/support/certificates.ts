import { createPrivateKey, KeyObject, randomUUID, webcrypto } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { join } from 'node:path';
import type { Extension } from '@peculiar/x509';

/** A certificate and its private key, both in PEM. Plain data, so it can cross processes. */
export interface Certificate {
  readonly cert: string;
  readonly key: string;
}

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const DAY = 86_400_000;
const { subtle } = webcrypto;

/** Jest loads modules afresh for each file, and most files need no certificate. */
async function loadX509() {
  await import('reflect-metadata');
  return import('@peculiar/x509');
}

/** A new certificate authority. Its `cert` is what NODE_EXTRA_CA_CERTS or `tls.ca` takes. */
export async function createAuthority(): Promise<Certificate> {
  const x509 = await loadX509();
  return issue(undefined, `Test authority ${randomUUID()}`, [
    new x509.BasicConstraintsExtension(true, undefined, true),
    new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
  ]);
}

/**
 * For these host names and addresses, and self-signed without an authority. No client accepts a
 * wildcard as wide as `*.test`.
 */
export async function issueServerCertificate(
  authority: Certificate | undefined,
  names: string[] = ['127.0.0.1', 'localhost', 'hooks.test', '*.hooks.test'],
  expiresAt?: number,
): Promise<Certificate> {
  const x509 = await loadX509();
  return issue(
    authority,
    'Test server',
    [
      new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
      new x509.SubjectAlternativeNameExtension(
        names.map((value) => ({ type: isIP(value) ? 'ip' : 'dns', value })),
      ),
    ],
    expiresAt,
  );
}

export async function issueClientCertificate(
  authority: Certificate,
  name = 'Test client',
): Promise<Certificate> {
  const x509 = await loadX509();
  return issue(authority, name, [
    new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.clientAuth]),
  ]);
}

async function issue(
  authority: Certificate | undefined,
  name: string,
  extensions: Extension[],
  expiresAt = Date.now() + DAY,
): Promise<Certificate> {
  const x509 = await loadX509();
  const keys = await subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);
  const certificate = await x509.X509CertificateGenerator.create({
    subject: `CN=${name}`,
    issuer: authority ? new x509.X509Certificate(authority.cert).subject : `CN=${name}`,
    notBefore: new Date(expiresAt - 2 * DAY),
    notAfter: new Date(expiresAt),
    publicKey: keys.publicKey,
    signingKey: authority ? await signingKeyOf(authority) : keys.privateKey,
    signingAlgorithm: ALGORITHM,
    extensions,
  });
  const key = KeyObject.from(keys.privateKey).export({ type: 'pkcs8', format: 'pem' });
  return { cert: `${certificate.toString('pem')}\n`, key: key.toString() };
}

function signingKeyOf({ key }: Certificate): Promise<webcrypto.CryptoKey> {
  const der = createPrivateKey(key).export({ type: 'pkcs8', format: 'der' });
  return subtle.importKey('pkcs8', der, ALGORITHM, false, ['sign']);
}

export interface TlsFiles {
  ca: string;
  cert: string;
  key: string;
}

/** Writes a loopback server's certificate, from an authority of its own, and gives the paths. */
export async function writeTlsFiles(directory: string): Promise<TlsFiles> {
  const authority = await createAuthority();
  const { cert, key } = await issueServerCertificate(authority);
  const write = (name: string, pem: string): string => {
    writeFileSync(join(directory, name), pem, { mode: 0o600 });
    return join(directory, name);
  };
  return {
    ca: write('ca.pem', authority.cert),
    cert: write('cert.pem', cert),
    key: write('key.pem', key),
  };
}
