import { setTimeout as sleep } from 'node:timers/promises';
import { Refused, type ApiClient } from '../client/api-client';
import { parseJson } from '../client/files';
import { Failure } from '../failure';
import type { Entry } from './splitter';

export type Result =
  { id: string; duplicate: boolean } | { error: { code: string; detail: string } };
export type Outcome = { line: number } & Result;

const BATCH_EVENTS = 1000;
const RETRY_MS = 2000;
const OUTAGE_CODES = ['BROKER_UNAVAILABLE', 'DATABASE_UNAVAILABLE'];

export const isOutage = (result: Result): boolean =>
  'error' in result && OUTAGE_CODES.includes(result.error.code);

/** One broken event would spoil a whole batch, so each is parsed here first, only to check it. */
function faultOf({ line, bytes }: Entry): Outcome | undefined {
  try {
    return void parseJson(bytes, line);
  } catch (error) {
    const detail = `The event ${(error as Error).message}`;
    return { line, error: { code: 'MALFORMED_JSON', detail } };
  }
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

  constructor(
    private readonly client: ApiClient,
    /** How long to keep trying while Hookjet's broker or database is away. */
    private readonly patience: number,
  ) {}

  /** An outcome for every entry, in order. */
  async *publish(entries: Entry[]): AsyncGenerator<Outcome> {
    for (let start = 0; start < entries.length;) {
      const some = entries.slice(start, start + this.batchEvents);
      const faults = some.map(faultOf);
      const sent = await this.sendPatiently(some.filter((_, index) => !faults[index]));
      yield* faults.flatMap((fault) => fault ?? sent.splice(0, 1));
      start += some.length;
    }
  }

  private async sendPatiently(entries: Entry[]): Promise<Outcome[]> {
    const outcomes = new Map<Entry, Outcome>();
    const deadline = Date.now() + this.patience;
    for (let waiting = entries; waiting.length > 0;) {
      const results = await this.send(waiting);
      waiting = waiting.filter((entry, index) => {
        const result = results[index] as Result;
        outcomes.set(entry, { line: entry.line, ...result });
        return isOutage(result) && Date.now() < deadline;
      });
      if (waiting.length > 0) await sleep(RETRY_MS);
    }
    return [...outcomes.values()];
  }

  private async send(entries: Entry[]): Promise<Result[]> {
    try {
      return (
        await this.client.send<{ results: Result[] }>('POST', '/v1/events/batch', batchOf(entries))
      ).results;
    } catch (error) {
      if (!(error instanceof Refused) || ![413, 422, 503].includes(error.status)) {
        const from = `Nothing from line ${entries[0]?.line} on is confirmed`;
        throw new Failure(`${(error as Error).message}. ${from}`);
      }
      const { code = `HTTP_${error.status}`, detail = error.message } = error.problem;
      if (error.status === 503 || entries.length === 1)
        return entries.map(() => ({ error: { code, detail } }));
      const half = Math.ceil(entries.length / 2);
      if (error.status === 422) this.batchEvents = Math.min(this.batchEvents, half);
      return [
        ...(await this.send(entries.slice(0, half))),
        ...(await this.send(entries.slice(half))),
      ];
    }
  }
}
