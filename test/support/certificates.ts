import 'reflect-metadata';
import { createPrivateKey, KeyObject, randomUUID, webcrypto } from 'node:crypto';
import { isIP } from 'node:net';
import * as x509 from '@peculiar/x509';

/** A certificate and its private key, both in PEM. Plain data, so it can cross processes. */
export interface Certificate {
  readonly cert: string;
  readonly key: string;
}

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const DAY = 86_400_000;
const { subtle } = webcrypto;

/** A new certificate authority. Its `cert` is what NODE_EXTRA_CA_CERTS or `tls.ca` takes. */
export function createAuthority(): Promise<Certificate> {
  return issue(undefined, `Test authority ${randomUUID()}`, [
    new x509.BasicConstraintsExtension(true, undefined, true),
    new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
  ]);
}

/** For these host names and addresses. No client accepts a wildcard as wide as `*.test`. */
export function issueServerCertificate(
  authority: Certificate,
  names: string[] = ['127.0.0.1', 'localhost', 'hooks.test', '*.hooks.test'],
): Promise<Certificate> {
  return issue(authority, 'Test server', [
    new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
    new x509.SubjectAlternativeNameExtension(
      names.map((value) => ({ type: isIP(value) ? 'ip' : 'dns', value })),
    ),
  ]);
}

export function issueClientCertificate(
  authority: Certificate,
  name = 'Test client',
): Promise<Certificate> {
  return issue(authority, name, [
    new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.clientAuth]),
  ]);
}

async function issue(
  authority: Certificate | undefined,
  name: string,
  extensions: x509.Extension[],
): Promise<Certificate> {
  const keys = await subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);
  const certificate = await x509.X509CertificateGenerator.create({
    subject: `CN=${name}`,
    issuer: authority ? new x509.X509Certificate(authority.cert).subject : `CN=${name}`,
    notBefore: new Date(Date.now() - DAY),
    notAfter: new Date(Date.now() + DAY),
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
