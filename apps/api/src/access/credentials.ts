import type { IncomingHttpHeaders } from 'node:http';
import { Problem } from '../http';

/** Gives a header's value by its lower-case name, whatever the transport. */
export type HeaderReader = (name: string) => string | undefined;

export const readerOf =
  (headers: IncomingHttpHeaders): HeaderReader =>
  (name) =>
    headers[name]?.toString();

export function findToken(headers: IncomingHttpHeaders): string | undefined {
  const bearer = /^bearer\s+(\S+)$/i.exec(headers.authorization ?? '')?.[1];
  return bearer ?? headers['x-api-key']?.toString();
}

export function tokenIn(headers: IncomingHttpHeaders): string {
  const token = findToken(headers);
  if (!token) throw Problem.unauthorized('Send a key in "Authorization: Bearer" or "X-API-Key"');
  return token;
}
