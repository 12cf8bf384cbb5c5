import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createAuthority, issueServerCertificate } from './certificates';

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
