import { clearTimeout, setImmediate, setTimeout } from 'node:timers';
import { type BatchAnswer, type Outcome, outcomesOf } from './batch-outcomes';
import type { Receipt } from './event';
import type { Answer } from './exchange';

/** One try of a request to an ingest route. */
export type Post = <Body>(target: string, body: string) => Promise<Answer<Body>>;

interface Waiting {
  readonly json: string;
  /** With its comma. */
  readonly bytes: number;
  readonly since: number;
  readonly resolve: (outcome: Outcome) => void;
}

/** Enough to spread the cost of a request, and under the usual limit of a proxy. */
const FULL = { events: 500, bytes: 768 * 1024 };
/** An operator may have raised the limits since they were learnt. */
const FORGET_LIMITS_MS = 600_000;
/** With this many single events under way, later ones are better off waiting for each other. */
const SINGLES_AT_ONCE = 4;
const LONGEST_WAIT_MS = 250;

const bytesOf = (calls: readonly Waiting[]): number =>
  calls.reduce((sum, { bytes }) => sum + bytes, 0);

/**
 * Gives each event its first try, in one request with others that are published at the same time.
 * Nothing is sent while a batch is under way, which keeps the calls' order, unless that takes long.
 */
export class Gatherer {
  readonly #post: Post;
  readonly #longestWait: number;
  #waiting: Waiting[] = [];
  /** The requests that later ones wait for. */
  readonly #underWay = new Set<readonly Waiting[]>();
  #isDue = false;
  #timer?: NodeJS.Timeout;
  #limits = FULL;
  #learntAt = 0;

  constructor(post: Post, timeout: number) {
    this.#post = post;
    this.#longestWait = Math.min(LONGEST_WAIT_MS, timeout / 10);
  }

  /** Resolves to what the event would have met alone. */
  send(json: string): Promise<Outcome> {
    return new Promise((resolve) => {
      const bytes = Buffer.byteLength(json) + 1;
      this.#waiting.push({ json, bytes, since: performance.now(), resolve });
      this.#flushSoon();
    });
  }

  /** At the end of this turn of the event loop. */
  #flushSoon(): void {
    if (this.#isDue) return;
    this.#isDue = true;
    setImmediate(() => {
      this.#isDue = false;
      this.#flush();
    });
  }

  #flush(): void {
    while (this.#waiting.length > 0 && this.#mayStart()) void this.#start(this.#takeBatch());
    clearTimeout(this.#timer);
    const [oldest] = this.#waiting;
    if (!oldest) return;
    const left = oldest.since + this.#longestWait - performance.now();
    this.#timer = setTimeout(() => this.#stopWaiting(), Math.max(0, left));
  }

  #mayStart(): boolean {
    const requests = [...this.#underWay];
    return requests.length < SINGLES_AT_ONCE && requests.every(({ length }) => length === 1);
  }

  /** A request that hangs must not hold up any more calls. */
  #stopWaiting(): void {
    this.#underWay.clear();
    while (this.#waiting.length > 0) void this.#start(this.#takeBatch());
  }

  #takeBatch(): Waiting[] {
    if (performance.now() - this.#learntAt > FORGET_LIMITS_MS) this.#limits = FULL;
    let count = 0;
    let bytes = 0;
    for (const call of this.#waiting) {
      bytes += call.bytes;
      if (count > 0 && (count >= this.#limits.events || bytes > this.#limits.bytes)) break;
      count++;
    }
    return this.#waiting.splice(0, count);
  }

  async #start(calls: Waiting[]): Promise<void> {
    this.#underWay.add(calls);
    await (calls.length === 1 ? this.#sendAlone(calls[0] as Waiting) : this.#sendTogether(calls));
    this.#underWay.delete(calls);
    if (this.#waiting.length > 0) this.#flushSoon();
  }

  async #sendAlone({ json, resolve }: Waiting): Promise<void> {
    resolve(await this.#post<Receipt>('v1/events', json));
  }

  async #sendTogether(calls: Waiting[]): Promise<void> {
    const body = `{"events":[${calls.map(({ json }) => json).join(',')}]}`;
    const answer = await this.#post<BatchAnswer>('v1/events/batch', body);
    const outcomes = outcomesOf(answer, calls.length);
    if (!outcomes) return this.#sendInSmallerBatches(calls, answer.status);
    calls.forEach((call, index) => {
      const outcome = outcomes[index];
      if (outcome) call.resolve(outcome);
      else void this.#sendAlone(call);
    });
  }

  /** Neither the API nor a proxy says how much a request may hold, so refusals teach that. */
  #sendInSmallerBatches(calls: Waiting[], status: number | undefined): void {
    const { events, bytes } = this.#limits;
    this.#limits =
      status === 413
        ? { events, bytes: Math.min(bytes, bytesOf(calls) / 2) }
        : { events: Math.min(events, Math.floor(calls.length / 2)), bytes };
    this.#learntAt = performance.now();
    this.#waiting = calls.concat(this.#waiting);
  }
}
