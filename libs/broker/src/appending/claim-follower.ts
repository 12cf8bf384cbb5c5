import { type Clock, type Timer, within } from '@hookjet/clock';
import { type Claim, decodeClaim, SHARED, type WorkspaceUid } from '@hookjet/records';
import type { Faults } from '@hookjet/telemetry';
import { BrokerUnavailable } from '../errors';
import { KnownClaims } from './known-claims';
import type { ClaimStream, StoredClaim } from './ports';

/** After this, the claims that someone waits for are asked for one by one. */
const SILENCE_MS = 200;
const FORGET_INTERVAL_MS = 60_000;

export interface DatedClaim extends Claim {
  /** When it was stored. */
  readonly time: number;
}

const remade = (): Error => new BrokerUnavailable('away', 'the stream of claims was made anew');

/** Keeps `known` up to date with CLAIMS. */
export class ClaimFollower {
  /** It is replaced if the stream is. */
  known: KnownClaims;
  private reader?: ReturnType<ClaimStream['follow']>;
  private delivered = 0;
  /** The consumer may be lost with its server, or the account may allow no more. */
  private isSilent = false;
  private waiting: (() => void)[] = [];
  private timer?: Timer;

  constructor(
    private readonly stream: ClaimStream,
    private readonly clock: Clock,
    private readonly faults: Pick<Faults, 'report'>,
  ) {
    this.known = new KnownClaims(clock);
  }

  start(): void {
    this.reader = this.stream.follow(() => this.takeNews());
    this.forgetLater();
  }

  async stop(): Promise<void> {
    const { reader } = this;
    this.reader = undefined;
    this.timer?.cancel();
    await reader?.close();
  }

  /** Resolves once every claim that was stored before the call is known. */
  async catchUp(): Promise<void> {
    const last = await this.readRange();
    await this.reach(this.known, last);
  }

  /** Stores a claim, and resolves to its sequence once every claim before it is known. */
  async append(frame: Buffer, claim: Claim): Promise<number> {
    const { known } = this;
    const before = known.last;
    const sequence = await this.stream.append(frame);
    if (sequence <= before) this.startAgain(known);
    else if (sequence === known.last + 1) known.add(sequence, claim);
    await this.reach(known, sequence);
    known.requireAllRead();
    return sequence;
  }

  /** Undefined if it has expired or given way. */
  async read(sequence: number, by: WorkspaceUid): Promise<DatedClaim | undefined> {
    const { known } = this;
    let found = await this.stream.readFrom(sequence, by);
    if (!found) {
      // A new leader may not have had it yet.
      await this.readRange();
      found = await this.stream.readFrom(sequence, by);
    }
    if (known !== this.known) throw remade();
    return found?.sequence === sequence
      ? { ...decodeClaim(found.data), time: found.time }
      : undefined;
  }

  private async reach(known: KnownClaims, sequence: number): Promise<void> {
    while (known === this.known && known.last < sequence) {
      if (this.isSilent) await this.readNext(known, sequence);
      else {
        const news = new Promise<void>((resolve) => this.waiting.push(resolve));
        this.isSilent = !(await within(this.clock, SILENCE_MS, news));
      }
    }
    if (known !== this.known) throw remade();
  }

  private async readNext(known: KnownClaims, wanted: number): Promise<void> {
    const next = await this.stream.readFrom(known.last + 1, SHARED);
    if (next) return this.learn(known, next);
    await this.readRange();
    if (known.last < wanted) throw new BrokerUnavailable('away', 'NATS does not have a claim yet');
  }

  private takeNews(): void {
    for (const claim of this.reader?.take() ?? []) {
      if (claim.sequence <= this.delivered) return this.startAgain(this.known);
      this.delivered = claim.sequence;
      this.learn(this.known, claim);
      this.isSilent = false;
    }
    for (const wake of this.waiting.splice(0)) wake();
  }

  private learn(known: KnownClaims, { sequence, data }: StoredClaim): void {
    if (sequence <= known.last) return;
    try {
      known.add(sequence, decodeClaim(data));
    } catch (error) {
      const kind = this.faults.report(error, 'A claim of ids cannot be read', { sequence });
      known.skip(sequence, kind !== 'bad_data');
    }
  }

  /** Forgets the claims that have left the stream, and resolves to its last sequence. */
  private async readRange(): Promise<number> {
    const { known } = this;
    const before = known.last;
    const { first, last } = await this.stream.range();
    if (last < before) this.startAgain(known);
    else known.dropBefore(first);
    return last;
  }

  /** The stream has lost claims and given their sequences to others. */
  private startAgain(outdated: KnownClaims): void {
    if (outdated !== this.known) return;
    this.known = new KnownClaims(this.clock);
    this.delivered = 0;
    if (!this.reader) return;
    void this.stop();
    this.start();
  }

  private forgetLater(): void {
    this.timer = this.clock.after(FORGET_INTERVAL_MS, () => {
      this.forgetLater();
      if (!this.known.isEmpty) this.readRange().catch(() => undefined);
    });
  }
}
