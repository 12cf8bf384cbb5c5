import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Schemas } from '@hookjet/client';
import { isObject, mergeObjects, withoutMembers } from '@hookjet/payload';
import { Refused, Unanswered, type ApiClient } from '../client/api-client';
import { parseJson } from '../client/files';
import { Failure } from '../failure';
import type { Entry } from './splitter';

export type Result = Schemas['EventReceipt'] | Schemas['EventRefusal'];
export type Outcome = { line: number } & Result;

/** An entry as it is sent. Its result is the latest that it has had. */
interface Outgoing extends Entry {
  /** It was given a key here, so it can be a duplicate only of its own earlier try. */
  readonly keyed: boolean;
  result?: Result;
}

const BATCH_EVENTS = 1000;
const RETRY_MS = 2000;
const OUTAGE_CODES = ['BROKER_FULL', 'BROKER_UNAVAILABLE', 'DATABASE_UNAVAILABLE', 'NO_ANSWER'];
const WAITING_CODES = [...OUTAGE_CODES, 'RATE_LIMITED'];
const KEY = new Set(['idempotency_key']);

const isWaiting = ({ result }: Outgoing): boolean =>
  !result || ('error' in result && WAITING_CODES.includes(result.error.code));

/**
 * One broken event would spoil a whole batch, so each is parsed here first. One with no id gets a
 * key, which makes it safe to send again and leaves its id in its profile's format.
 */
function prepare({ line, bytes }: Entry): Outgoing {
  let event: unknown;
  try {
    event = parseJson(bytes, line);
  } catch (error) {
    const detail = `The event ${(error as Error).message}`;
    return { line, bytes, keyed: false, result: { error: { code: 'MALFORMED_JSON', detail } } };
  }
  if (
    !isObject(event) ||
    !event.workspace ||
    (event.id ?? event.idempotency_key ?? null) !== null
  ) {
    return { line, bytes, keyed: false };
  }
  const key = Buffer.from(JSON.stringify({ idempotency_key: randomUUID() }));
  const object = bytes.subarray(bytes.indexOf('{'), bytes.lastIndexOf('}') + 1);
  const rest = event.idempotency_key === null ? withoutMembers(object, KEY) : object;
  return { line, bytes: mergeObjects(key, rest), keyed: true };
}

function batchOf(entries: Entry[]): Buffer {
  const comma = Buffer.from(',');
  const list = entries.flatMap(({ bytes }) => [comma, bytes]).slice(1);
  return Buffer.concat([Buffer.from('{"events":['), ...list, Buffer.from(']}')]);
}

/** Sends one batch at a time, so that events are accepted in the file's order. */
export class Publisher {
  /** Halved for good when the server turns out to take fewer. */
  private batchEvents = BATCH_EVENTS;
  /** Until then, an address where nothing listens is more likely a mistake than an outage. */
  private reached = false;

  constructor(
    private readonly client: ApiClient,
    /** How long to keep trying while nothing gets through. */
    private readonly patience: number,
    private readonly onWait: (cause: string) => void,
  ) {}

  /** An outcome for every entry, in order, up to the end of a batch that an outage outlasts. */
  async *publish(entries: Entry[]): AsyncGenerator<Outcome> {
    for (let start = 0; start < entries.length;) {
      const some = entries.slice(start, start + this.batchEvents).map(prepare);
      await this.sendPatiently(some);
      yield* some.map(({ line, result }) => ({ line, ...(result as Result) }));
      if (some.some(isWaiting)) {
        throw new Failure(
          `Gave up: lines that met an outage may or may not have been stored, and nothing after line ${some.at(-1)?.line} was sent`,
        );
      }
      start += some.length;
    }
  }

  private async sendPatiently(entries: Outgoing[]): Promise<void> {
    let deadline: number | undefined;
    for (let sent = entries.filter(isWaiting); sent.length > 0;) {
      await this.send(sent);
      const waiting = sent.filter(isWaiting);
      const result = waiting[0]?.result;
      if (!result || !('error' in result)) return;
      if (deadline === undefined && this.patience > 0) this.onWait(result.error.detail);
      if (deadline === undefined || waiting.length < sent.length) {
        deadline = Date.now() + this.patience;
      }
      if (Date.now() >= deadline) return;
      const { retry_after: seconds } = result.error;
      await sleep(Math.min(seconds ? seconds * 1000 : RETRY_MS, deadline - Date.now()));
      sent = waiting;
    }
  }

  private async send(entries: Outgoing[]): Promise<void> {
    const results = await this.post(entries);
    if (results) {
      entries.forEach((entry, index) => {
        const result = results[index] as Result;
        entry.result = entry.keyed && 'id' in result ? { ...result, duplicate: false } : result;
      });
      return;
    }
    const half = Math.ceil(entries.length / 2);
    await this.send(entries.slice(0, half));
    // The second half must not overtake a first that has to wait.
    const { result } = entries.slice(0, half).find(isWaiting) ?? {};
    if (result) for (const entry of entries.slice(half)) entry.result = result;
    else await this.send(entries.slice(half));
  }

  /** A result for each entry, or undefined if they are too much for one batch. */
  private async post(entries: Entry[]): Promise<readonly Result[] | undefined> {
    const all = (code: string, detail: string): Result[] =>
      entries.map(() => ({ error: { code, detail } }));
    try {
      const { results } = await this.client.send('POST /v1/events/batch', {
        body: batchOf(entries),
      });
      this.reached = true;
      return results;
    } catch (error) {
      this.reached ||= error instanceof Refused || (error instanceof Unanswered && error.connected);
      if (error instanceof Unanswered && this.reached) return all('NO_ANSWER', error.message);
      if (!(error instanceof Refused) || ![413, 422, 502, 503, 504].includes(error.status)) {
        const from = `Nothing from line ${entries[0]?.line} on is confirmed`;
        throw new Failure(`${(error as Error).message}. ${from}`);
      }
      const { code = `HTTP_${error.status}`, detail = error.message } = error.problem;
      if (error.status >= 500) return all(OUTAGE_CODES.includes(code) ? code : 'NO_ANSWER', detail);
      if (entries.length === 1) return all(code, detail);
      if (error.status === 422) {
        this.batchEvents = Math.min(this.batchEvents, Math.ceil(entries.length / 2));
      }
      return undefined;
    }
  }
}
