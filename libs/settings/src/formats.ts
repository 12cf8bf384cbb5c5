import { isIP } from 'node:net';
import bytes from 'bytes';
import ipaddr from 'ipaddr.js';
import ms, { type StringValue } from 'ms';

/** One kind of value: how to read it, and what to tell someone who wrote it wrongly. */
export interface Format<T> {
  expects: string;
  read(text: string): T | undefined;
}

const within = (value: number, min: number, max: number): number | undefined =>
  value >= min && value <= max ? value : undefined;

const checked = (expects: string, accepts: (text: string) => boolean): Format<string> => ({
  expects,
  read: (text) => (accepts(text) ? text : undefined),
});

export const matching = (pattern: RegExp, expects: string): Format<string> =>
  checked(expects, (text) => pattern.test(text));

export const text = matching(/^\P{Cc}+$/u, 'one line of text');

/** Subjects have it in lower case and streams in upper, so letter case cannot tell two apart. */
export const namespace: Format<string> = {
  expects: 'up to 32 letters, digits, - and _, beginning with a letter',
  read: (text) => (/^[a-z][\w-]{0,31}$/i.test(text) ? text.toLowerCase() : undefined),
};

export const oneOf = <const T extends string>(...choices: T[]): Format<T> => ({
  expects: `${choices.length > 1 ? 'one of ' : ''}${choices.join(', ')}`,
  read: (text) => choices.find((choice) => choice.toLowerCase() === text.toLowerCase()),
});

export const integer = (min: number, max: number): Format<number> => ({
  expects: `a whole number from ${min} to ${max}`,
  read: (text) => (/^\d+$/.test(text) ? within(Number(text), min, max) : undefined),
});

export const port = integer(0, 65_535);

/** A bare number is refused: some would mean seconds by it, and some milliseconds. */
export const duration = (min: StringValue, max: StringValue): Format<number> => ({
  expects: `a duration with its unit, from ${min} to ${max}`,
  read: (text) =>
    /[a-z]$/i.test(text)
      ? within(Math.round(ms(text as StringValue)), ms(min), ms(max))
      : undefined,
});

const toBytes = (text: string): number =>
  /^\d+$|^\d+(\.\d+)? ?[kmgt]i?b$/i.test(text) ? (bytes(text.replace(/i/i, '')) ?? NaN) : NaN;

export const size = (min: string, max: string): Format<number> => ({
  expects: `a number of bytes, or a size with its unit, from ${min} to ${max}`,
  read: (text) => within(toBytes(text), toBytes(min), toBytes(max)),
});

export const url = (...schemes: string[]): Format<string> =>
  checked(
    `a URL that starts with ${schemes.map((scheme) => `${scheme}://`).join(' or ')}`,
    (text) =>
      URL.parse(text) !== null &&
      schemes.some((scheme) => text.toLowerCase().startsWith(`${scheme}://`)),
  );

export const httpUrl = url('http', 'https');

/** Paths are appended to it, so it never ends in a slash. */
export const baseUrl: Format<string> = {
  expects: httpUrl.expects,
  read: (text) => httpUrl.read(text)?.replace(/\/+$/, ''),
};

export const origin: Format<string> = {
  expects: 'an origin such as https://app.example.com',
  read: (text) => {
    const parsed = httpUrl.read(text) === undefined ? undefined : new URL(text);
    return parsed?.pathname === '/' && !/[;'"]/.test(parsed.host) ? parsed.origin : undefined;
  },
};

export const host = checked(
  'an IP address or a host name',
  (text) => isIP(text) !== 0 || /^[a-z][\w.-]*$/i.test(text),
);

export const network = checked(
  'a network such as 10.1.0.0/16',
  (text) => isIP(text.replace(/\/\d+$/, '')) !== 0 && ipaddr.isValidCIDR(text),
);

export const addressOrNetwork = checked(
  'an IP address, or a network such as 203.0.113.0/28',
  (text) => (isIP(text) !== 0 && !text.includes('%')) || network.read(text) !== undefined,
);

export const resolver = checked('an address such as 10.0.0.2:53 or [::1]:53', (text) => {
  const [, v6, v4, number = ''] = /^(?:\[(.+)\]|([^:]+)):(\d+)$/.exec(text) ?? [];
  return isIP(text) !== 0 || (isIP(v6 ?? v4 ?? '') !== 0 && Number(port.read(number)) > 0);
});

export const encryptionKey: Format<Buffer> = {
  expects: '32 bytes in base64, as made by `openssl rand -base64 32`',
  read: (text) => (/^[\w+/-]{43}=?$/.test(text) ? Buffer.from(text, 'base64') : undefined),
};

export const list = <T>(item: Format<T>): Format<T[]> => ({
  expects: `a comma-separated list, each ${item.expects}`,
  read: (text) => {
    const parts = text.split(',').map((part) => part.trim());
    const items = parts.filter((part) => part !== '').map((part) => item.read(part));
    return items.every((value) => value !== undefined) ? items : undefined;
  },
});

const natsUrlList = list(url('nats', 'tls'));

export const natsUrls: Format<string> = {
  expects: natsUrlList.expects,
  read: (text) => natsUrlList.read(text)?.join(','),
};
