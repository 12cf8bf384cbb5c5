import type { Clock, Timer } from '@hookjet/clock';
import {
  type Claim,
  type ClaimEnd,
  type ClaimPart,
  encodeClaim,
  messageIdOf,
  newStamp,
} from '@hookjet/records';
import { BrokerUnavailable } from '../errors';
import { CLAIM_MARGIN_MS } from '../layout';
import type { ClaimFollower } from './claim-follower';

/** With its ends, a claim of this size fits in the smallest message that a broker may allow. */
const CLAIM_BYTES = 48 * 1024;
const PART_BYTES = 16;
/** The end of a claim is told with the next, or alone after this long. */
const TELL_ENDS_MS = 200;

/** One partition's parts of a claim that is stored. */
export interface Grant {
  readonly sequence: number;
  readonly messageIds: readonly string[];
  end(isWhole: boolean): void;
}

interface Request {
  readonly parts: readonly ClaimPart[];
  resolve(grant: Grant): void;
  reject(error: unknown): void;
}

const bytesOf = ({ parts }: Request): number =>
  parts.reduce((sum, { fingerprints }) => sum + PART_BYTES + fingerprints.length, 0);

/** Writes one claim at a time, with all that the partitions asked for during the last. */
export class ClaimWriter {
  private readonly requests: Request[] = [];
  private ends: ClaimEnd[] = [];
  private isBusy = false;
  private timer?: Timer;

  constructor(
    private readonly follower: ClaimFollower,
    private readonly clock: Clock,
  ) {}

  claim(parts: readonly ClaimPart[]): Promise<Grant> {
    return new Promise((resolve, reject) => {
      this.requests.push({ parts, resolve, reject });
      this.writeSoon();
    });
  }

  /** If this fails, others wait out the grace of those claims, and cannot count on them being whole. */
  async tellEnds(): Promise<void> {
    if (this.ends.length === 0) return;
    const claim = this.nextClaim([]);
    await this.follower.append(encodeClaim(claim), claim).catch(() => undefined);
  }

  private writeSoon(): void {
    if (this.isBusy || this.requests.length === 0) return;
    this.isBusy = true;
    // Rounds that start together have all asked by then.
    queueMicrotask(() => void this.write(this.takeRequests()));
  }

  private takeRequests(): Request[] {
    let bytes = 0;
    const over = this.requests.findIndex((request) => (bytes += bytesOf(request)) > CLAIM_BYTES);
    return this.requests.splice(0, over < 0 ? Infinity : Math.max(1, over));
  }

  private nextClaim(parts: readonly ClaimPart[]): Claim {
    const { ends } = this;
    this.timer?.cancel();
    [this.ends, this.timer] = [[], undefined];
    return { name: newStamp(), parts, ends };
  }

  private async write(requests: readonly Request[]): Promise<void> {
    const claim = this.nextClaim(requests.flatMap(({ parts }) => parts));
    const startedAt = this.clock.monotonic();
    try {
      const sequence = await this.follower.append(encodeClaim(claim), claim);
      // It must outlast the window of the events that are stored under it.
      if (this.clock.monotonic() - startedAt > CLAIM_MARGIN_MS / 2)
        throw new BrokerUnavailable('away', 'a claim of ids took too long');
      this.grant(requests, claim, sequence);
    } catch (error) {
      this.end([claim.name, false]);
      for (const request of requests) request.reject(error);
    }
    this.isBusy = false;
    this.writeSoon();
  }

  private grant(requests: readonly Request[], { name }: Claim, sequence: number): void {
    let [unended, areWhole, part] = [requests.length, true, 0];
    const end = (isWhole: boolean): void => {
      areWhole &&= isWhole;
      if (--unended === 0) this.end([name, areWhole]);
    };
    for (const request of requests) {
      const messageIds = request.parts.map(() => messageIdOf({ name }, part++));
      request.resolve({ sequence, messageIds, end });
    }
  }

  private end(end: ClaimEnd): void {
    this.follower.known.end(end);
    this.ends.push(end);
    this.timer ??= this.clock.after(TELL_ENDS_MS, () => void this.tellEnds());
  }
}
