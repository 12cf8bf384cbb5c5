import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { Problem } from '@hookjet/client';
import { Failure } from '../failure';
import { type ApiClient, Refused } from './api-client';

interface Download {
  readonly path: string;
  readonly query: Readonly<Record<string, string | undefined>>;
  /** The media type to ask for. */
  readonly type: string;
}

function reasonOf(error: unknown): string {
  const { code, message } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
  return code ?? message;
}

/** Copies an answer to standard output as it arrives. The SDK would hold it whole, and as JSON. */
export async function download(api: ApiClient, { path, query, type }: Download): Promise<void> {
  const given = Object.entries(query).filter((it): it is [string, string] => it[1] !== undefined);
  const url = `${api.url.replace(/\/+$/, '')}${path}?${new URLSearchParams(given).toString()}`;
  const headers = { authorization: `Bearer ${api.key.trim()}`, accept: type };
  const response = await fetch(url, { headers, redirect: 'manual' }).catch((error: unknown) => {
    throw new Failure(`Hookjet cannot be reached at ${api.url}: ${reasonOf(error)}`);
  });
  const answered = response.headers.get('content-type') ?? '';
  if (answered.startsWith('application/problem+json')) {
    throw new Refused(response.status, (await response.json()) as Problem);
  }
  if (!response.ok || !response.body || !answered.startsWith(type)) {
    const what = `${api.url} answered ${response.status}`;
    throw new Failure(`${what}, but not as Hookjet does: check HOOKJET_URL`);
  }
  await pipeline(Readable.from(response.body), process.stdout, { end: false }).catch(
    (error: unknown) => {
      throw new Failure(`The answer was cut short, so the output is not whole: ${reasonOf(error)}`);
    },
  );
}
