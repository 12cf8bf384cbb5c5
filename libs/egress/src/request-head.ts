import type { Target } from './target';

const NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const VALUE = /^[\t -~\x80-\xff]*$/;

/** The head of a POST, to be written as Latin-1. Nothing if a header could break out of its line. */
export function requestHead(
  { path, authority }: Target,
  headers: Readonly<Record<string, string>>,
  bodyLength: number,
): string | undefined {
  let head = `POST ${path} HTTP/1.1\r\nhost: ${authority}\r\nconnection: keep-alive\r\n`;
  // Some firewalls and frameworks refuse a request that has no `Accept`.
  let accept = 'accept: */*\r\n';
  for (const name in headers) {
    const value = headers[name] as string;
    if (!NAME.test(name) || !VALUE.test(value)) return undefined;
    if (name.length === 6 && name.toLowerCase() === 'accept') accept = '';
    head += `${name}: ${value}\r\n`;
  }
  return `${head}${accept}content-length: ${bodyLength}\r\n\r\n`;
}
