import type { Clock } from '@hookjet/clock';
import { type AcceptedEvent, encodeEventsToSend, type WorkspaceUid } from '@hookjet/records';
import { BrokerUnavailable } from '../errors';
import type { ClaimWriter, Grant } from './claim-writer';
import { type Appended, type Entry, inOrderOfArrival } from './entry';
import type { Pace } from './pace';
import type { Append, EventStreams } from './ports';
import type { KeySearch, RepeatFinder } from './repeat-finder';
import { type Group, Round } from './round';

/** When a round meets an outage, the events that have waited this long for theirs are not tried. */
const WAITED_OUT_MS = 2000;
/** An event that loses its claim claims again for this long. */
const CLAIMS_AGAIN_MS = 8000;

const STORED: Appended = { kind: 'stored' };

export interface WriterServices {
  readonly events: EventStreams;
  readonly claims: Pick<ClaimWriter, 'claim'>;
  readonly repeats: RepeatFinder;
  readonly pace: Pace;
  readonly clock: Clock;
}

/** `void`: a repeat of one of its events took its claim for abandoned, and settled it. */
type Fate = 'stored' | 'void' | 'failed';

const hasKeys = ({ entries }: Group): boolean => entries.some(({ search }) => search);

const fingerprintsIn = ({ entries }: Group): string =>
  entries.map(({ search }) => search?.fingerprint ?? '').join('');

/**
 * Group commit for one partition. It writes a round at a time: it claims the round's keys, and then
 * stores its events. Whatever comes meanwhile makes the next round. A workspace's events keep their order.
 */
export class PartitionWriter {
  private waiting: Entry[] = [];
  private isBusy = false;

  constructor(
    private readonly partition: number,
    private readonly services: WriterServices,
  ) {}

  add(entry: Entry): void {
    const share = this.services.events.waitForShare(entry.workspace);
    if (share) this.hold(entry, share);
    this.waiting.push(entry);
    this.writeSoon();
  }

  private writeSoon(): void {
    if (this.isBusy || this.waiting.length === 0) return;
    this.isBusy = true;
    this.services.pace.whenDue(() => void this.writeRound());
  }

  private async writeRound(): Promise<void> {
    const { groups, bytes } = this.takeRound();
    if (groups.length > 0) {
      try {
        await this.services.events.ifRoom(this.partition, bytes, () => this.claimAndStore(groups));
      } catch (error) {
        for (const { entries } of groups) this.fail(entries, error);
      }
    }
    this.isBusy = false;
    if (groups.length > 0) this.writeSoon();
  }

  private takeRound(): Round {
    const round = new Round(this.services.events.mostBytes);
    const stopped = new Set<WorkspaceUid>();
    this.waiting = this.waiting.filter((entry) => {
      if (!entry.goesOn()) return false;
      const { search, workspace } = entry;
      if (search && !entry.isHeld && !this.services.repeats.isFree(search))
        this.hold(entry, this.decideIfRepeat(entry, search));
      if (!entry.isHeld && !stopped.has(workspace) && round.add(entry)) return false;
      stopped.add(workspace);
      return true;
    });
    return round;
  }

  private hold(entry: Entry, until: Promise<void>): void {
    entry.isHeld = true;
    void until
      .catch((error: unknown) => entry.fail(error))
      .then(() => {
        entry.isHeld = false;
        this.writeSoon();
      });
  }

  private async decideIfRepeat(entry: Entry, search: KeySearch): Promise<void> {
    const earlier = await this.services.repeats.find(search);
    if (earlier) entry.decide({ kind: 'repeat', ...(earlier !== 'removed' && { earlier }) });
  }

  private async claimAndStore(groups: readonly Group[]): Promise<void> {
    const keyed = groups.filter(hasKeys);
    const grant = keyed.length > 0 ? await this.claim(keyed) : undefined;
    const wonAll = keyed.length === 0 || this.keepWinners(groups, grant);
    const append = this.services.events.startRound(this.partition);
    const fates = await Promise.all(
      groups.map((group) => this.store(append, group, grant?.messageIds[keyed.indexOf(group)])),
    );
    grant?.end(wonAll && fates.every((fate) => fate === 'stored'));

    const overtaken = fates.findLastIndex((fate) => fate !== 'void');
    groups.forEach(({ entries }, at) => {
      if (fates[at] !== 'void') return;
      if (at > overtaken) this.putBack(entries);
      else this.fail(entries, new BrokerUnavailable('away', 'a claim of ids became void'));
    });
  }

  /** If that fails, so do the events that have keys. */
  private async claim(groups: readonly Group[]): Promise<Grant | undefined> {
    const { partition } = this;
    const parts = groups.map((group) => ({ partition, fingerprints: fingerprintsIn(group) }));
    try {
      return await this.services.claims.claim(parts);
    } catch (error) {
      const entries = [...groups.flatMap((group) => group.entries), ...this.waitedOut()];
      for (const entry of entries) if (entry.search) entry.fail(error);
      return undefined;
    }
  }

  /** An event whose key another process claimed first waits again, with its workspace's later ones. */
  private keepWinners(groups: readonly Group[], grant: Grant | undefined): boolean {
    const { repeats } = this.services;
    const stopped = new Set<WorkspaceUid>();
    const losers: Entry[] = [];
    for (const group of groups) {
      group.entries = group.entries.filter((entry) => {
        const { search, workspace } = entry;
        const hasWon = !search || (grant && repeats.isFirst(search, grant.sequence));
        const goesOn = entry.goesOn();
        if (goesOn && hasWon && !stopped.has(workspace)) return true;
        if (goesOn) stopped.add(workspace);
        losers.push(entry);
        return false;
      });
    }
    if (losers.length > 0) this.putBack(losers);
    return losers.length === 0;
  }

  private async store(
    append: Append,
    { entries }: Group,
    messageId: string | undefined,
  ): Promise<Fate> {
    if (entries.length === 0) return 'void';
    const events: AcceptedEvent[] = [];
    const firsts = new Map<string, AcceptedEvent>();
    const outcomes = entries.map(({ event, search }): Appended => {
      const earlier = search && firsts.get(search.fingerprint);
      if (earlier) return { kind: 'repeat', earlier };
      if (search) firsts.set(search.fingerprint, event);
      events.push(event);
      return STORED;
    });
    try {
      if (!(await append(encodeEventsToSend(events), messageId))) return 'void';
    } catch (error) {
      this.fail(entries, error);
      return 'failed';
    }
    entries.forEach((entry, at) => entry.decide(outcomes[at] as Appended));
    return 'stored';
  }

  private putBack(entries: readonly Entry[]): void {
    const since = this.services.clock.monotonic() - CLAIMS_AGAIN_MS;
    for (const entry of entries.filter(({ submission }) => submission.cameAt < since))
      entry.fail(new BrokerUnavailable('away', 'other processes keep claiming the same ids'));
    this.waiting = [...entries, ...this.waiting].sort(inOrderOfArrival);
  }

  private fail(entries: readonly Entry[], error: unknown): void {
    for (const entry of entries) entry.fail(error);
    if (error instanceof BrokerUnavailable) for (const entry of this.waitedOut()) entry.fail(error);
  }

  private waitedOut(): Entry[] {
    const since = this.services.clock.monotonic() - WAITED_OUT_MS;
    return this.waiting.filter(({ submission }) => submission.cameAt < since);
  }
}
