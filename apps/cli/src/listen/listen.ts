import { setTimeout as sleep } from 'node:timers/promises';
import { type Profile, ProfileBook, type ProfileDocument } from '@hookjet/profiles';
import { checkSecret, verifyRequest } from '@hookjet/signing';
import { indented } from '@hookjet/text';
import { request } from 'undici';
import { ApiClient } from '../client/api-client';
import { Failure } from '../failure';
import { aborted, stopSignal } from '../run/stop-signal';
import { note, printJsonLine, say } from '../terminal/output';
import { challengeOf, type Received, type Reply, startReceiver } from './receiver';

/** These describe the connection to us, not the webhook. */
const HOP_HEADERS = ['host', 'connection', 'keep-alive', 'transfer-encoding', 'expect', 'upgrade'];
const RETURNED_HEADERS = ['content-type', 'content-encoding', 'retry-after'];

/** Passes on the same bytes and headers, so that the signature verifies there too. */
async function forward({ method, headers, body }: Received, url: URL): Promise<Reply> {
  try {
    const answer = await request(url, {
      method,
      headers: Object.fromEntries(
        Object.entries(headers).filter(([name]) => !HOP_HEADERS.includes(name)),
      ),
      body,
    });
    const returned = RETURNED_HEADERS.filter((name) => name in answer.headers);
    return {
      status: answer.statusCode,
      headers: Object.fromEntries(returned.map((name) => [name, String(answer.headers[name])])),
      body: Buffer.from(await answer.body.arrayBuffer()),
    };
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    return { status: 502, body: `${url.origin} cannot be reached: ${code ?? message}` };
  }
}

export interface ListenOptions {
  port: number;
  secret?: string[];
  profile: string;
  workspace?: string;
  events?: string[];
  forward?: URL;
  /** How many requests to fail; true for all. */
  fail?: number | true;
  status: number;
  delay?: number;
  headers?: boolean;
  json?: boolean;
}

type Verdict = 'verified' | 'invalid' | 'unchecked' | 'challenge';

const VERDICTS: Record<Verdict, string> = {
  verified: 'signature verified',
  invalid: 'SIGNATURE INVALID',
  unchecked: 'signature not checked',
  challenge: 'challenge',
};

/** `hookjet listen`. */
export class Listener {
  private secrets: string[];
  private failed = 0;

  constructor(private readonly options: ListenOptions) {
    this.secrets = options.secret?.map((secret) => secret.trim()) ?? [];
  }

  async run(): Promise<void> {
    const { workspace, port } = this.options;
    const stop = stopSignal();
    const profile = await findProfile(
      workspace ? await profileOf(workspace) : this.options.profile,
    );
    this.secrets.forEach((secret) => requireUsable(profile, secret));
    const url = await startReceiver(port, (request) => this.receive(profile, request));
    const unregister = workspace ? await this.register(workspace, url) : undefined;
    note(
      `Listening on ${url}${this.secrets.length > 0 ? '' : '; give --secret to verify signatures'}`,
    );
    await aborted(stop);
    await unregister?.();
  }

  private async register(ws: string, url: string): Promise<() => Promise<unknown>> {
    const client = ApiClient.fromSettings();
    const { id, secret = '' } = await client.send('POST /v1/workspaces/{ws}/endpoints', {
      path: { ws },
      body: { url, name: 'hookjet listen', event_types: this.options.events },
    });
    this.secrets = [secret];
    note(`Created the endpoint ${id}, which goes when this stops. Its secret is ${secret}`);
    return () => client.send('DELETE /v1/workspaces/{ws}/endpoints/{id}', { path: { ws, id } });
  }

  private async receive(profile: Profile, request: Received): Promise<Reply> {
    const challenge = challengeOf(request);
    const verdict = challenge === undefined ? this.verify(profile, request) : 'challenge';
    const reply =
      challenge === undefined
        ? await this.replyTo(request, verdict)
        : { status: 200, body: challenge };
    this.print(request, verdict, reply.status);
    return reply;
  }

  private verify(profile: Profile, { headers, body }: Received): Verdict {
    if (this.secrets.length === 0) return 'unchecked';
    const signs = (secret: string): boolean =>
      verifyRequest(profile, secret, headers, body, Date.now());
    return this.secrets.some(signs) ? 'verified' : 'invalid';
  }

  private async replyTo(request: Received, verdict: Verdict): Promise<Reply> {
    const { fail = 0, status, delay, forward: url } = this.options;
    if (verdict === 'invalid') return { status: 401, body: 'The signature is not valid' };
    const fails = fail === true || this.failed++ < fail;
    if (delay) await sleep(delay);
    if (fails) return { status, body: 'hookjet listen is failing on purpose' };
    return url ? forward(request, url) : { status: 200, body: 'OK' };
  }

  private print(
    { method, target, headers, body }: Received,
    verdict: Verdict,
    status: number,
  ): void {
    const at = new Date().toISOString();
    if (this.options.json) {
      return printJsonLine({ at, method, target, headers, body: body.toString(), verdict, status });
    }
    say(`${at}  ${method} ${target}  ${VERDICTS[verdict]}  answered ${status}`);
    for (const [name, value] of this.options.headers ? Object.entries(headers) : []) {
      say(`  ${name}: ${String(value)}`);
    }
    console.log(`${indented(body.toString())}\n`);
  }
}

function requireUsable(profile: Profile, secret: string): void {
  const fault = /^wh[ps]k_/.test(secret) ? undefined : checkSecret(profile, 'hmac', secret);
  if (fault) throw new Failure(`--secret ${fault}, for the profile ${profile.name}`);
}

async function profileOf(ws: string): Promise<string> {
  return (await ApiClient.fromSettings().send('GET /v1/workspaces/{ws}', { path: { ws } })).profile;
}

/** A built-in profile needs no server; another is fetched with those that it extends. */
async function findProfile(name: string): Promise<Profile> {
  const builtIn = new ProfileBook();
  const stored = new Map<string, ProfileDocument>();
  for (let next: unknown = name; typeof next === 'string' && !builtIn.isBuiltIn(next);) {
    const document: ProfileDocument = await ApiClient.fromSettings().send(
      'GET /v1/profiles/{name}',
      { path: { name: next } },
    );
    stored.set(next, document);
    next = document.extends;
  }
  const profile = new ProfileBook(stored).get(name);
  if (!profile) throw new Failure(`The profile ${name} cannot be read`);
  return profile;
}
