import { type Clock, within } from '@hookjet/clock';
import type { Claim, ClaimEnd } from '@hookjet/records';
import { BrokerUnavailable } from '../errors';
import { ClaimIndex } from './claim-index';

/** A writer has this long to store a claim's events, before anyone may make the claim void. */
const GRACE_MS = 1000;

/** A claim that is not known to be whole. */
interface OpenClaim {
  readonly sequence: number;
  graceEndsAt: number;
  graceOver?: Promise<unknown>;
  wake?: () => void;
}

/** What a process knows of one CLAIMS stream: every claim from `first` through `last`. */
export class KnownClaims {
  first = 0;
  last = 0;
  private readonly index = new ClaimIndex();
  /** Those that are being written, and those that met a fault or a race. */
  private readonly open = new Map<string, OpenClaim>();
  /** The last claim of a later release, which may have any key. */
  private unread = -1;

  constructor(private readonly clock: Clock) {}

  get isEmpty(): boolean {
    return this.last < this.first || this.last === 0;
  }

  add(sequence: number, { name, parts, ends }: Claim): void {
    this.last = sequence;
    for (const { fingerprints } of parts) this.index.add(fingerprints, sequence);
    if (parts.some(({ stored }) => !stored)) {
      this.open.set(name, { sequence, graceEndsAt: this.clock.monotonic() + GRACE_MS });
    }
    for (const end of ends) this.end(end);
  }

  skip(sequence: number, isNewer: boolean): void {
    this.last = sequence;
    if (isNewer) this.unread = sequence;
  }

  requireAllRead(): void {
    if (this.unread >= this.first)
      throw new BrokerUnavailable('away', 'a later release has claimed ids');
  }

  end([name, isWhole]: ClaimEnd): void {
    const claim = this.open.get(name);
    if (!claim) return;
    if (isWhole) this.open.delete(name);
    claim.graceEndsAt = 0;
    claim.wake?.();
  }

  claimsOf(fingerprint: string, after: number): number[] {
    return this.index.claimsOf(fingerprint, Math.max(after, this.first - 1));
  }

  /** Resolves once its writer has done with it, or has had time enough. */
  async graceOf({ name }: Claim): Promise<void> {
    const claim = this.open.get(name);
    const left = claim ? claim.graceEndsAt - this.clock.monotonic() : 0;
    if (!claim || left <= 0) return;
    claim.graceOver ??= within(this.clock, left, new Promise<void>((end) => (claim.wake = end)));
    await claim.graceOver;
  }

  isWhole(sequence: number, { name }: Claim): boolean {
    return sequence >= this.first && !this.open.has(name);
  }

  dropBefore(first: number): void {
    if (first <= this.first) return;
    this.first = first;
    this.last = Math.max(this.last, first - 1);
    this.index.dropBefore(first);
    for (const [name, { sequence }] of this.open) {
      if (sequence >= first) break;
      this.open.delete(name);
    }
  }
}
