import type { Clock } from '@hookjet/clock';
import {
  type AcceptedEvent,
  type ClaimPart,
  decodeEventsRecord,
  fingerprintOf,
  messageIdOf,
  standInOf,
  type WorkspaceUid,
} from '@hookjet/records';
import type { ClaimFollower, DatedClaim } from './claim-follower';
import type { KnownClaims } from './known-claims';
import type { EventStreams } from './ports';

/** An event's key, and how far the search for an earlier event with it has come. */
export class KeySearch {
  readonly fingerprint: string;
  /** No event was stored for it under any of the `known` claims up to `through`. */
  known?: KnownClaims;
  through = 0;

  constructor(
    readonly workspace: WorkspaceUid,
    readonly key: string,
  ) {
    this.fingerprint = fingerprintOf(workspace, key);
  }
}

/** `removed`: it was stored, but has been erased or has given way. */
export type Earlier = AcceptedEvent | 'removed';

/** What was stored for one part of a claim. */
type Contents = readonly AcceptedEvent[] | 'removed';

function eventsIn(frame: Buffer): readonly AcceptedEvent[] {
  const record = decodeEventsRecord(standInOf(frame)?.record ?? frame);
  return record.kind === 'events' ? record.events : [];
}

/** Calls for one key share a result while it is on its way, so a repeated batch reads each message once. */
function shared<Key, Result>(
  underWay: Map<Key, Promise<Result>>,
  key: Key,
  start: () => Promise<Result>,
): Promise<Result> {
  let result = underWay.get(key);
  if (!result) underWay.set(key, (result = start().finally(() => underWay.delete(key))));
  return result;
}

/** Finds the event that has a key, by settling each claim that names the key. */
export class RepeatFinder {
  private readonly claims = new Map<number, Promise<DatedClaim | undefined>>();
  private readonly contents = new Map<string, Promise<Contents>>();

  constructor(
    private readonly follower: ClaimFollower,
    private readonly events: EventStreams,
    private readonly clock: Clock,
  ) {}

  /** Whether no claim that is known stands in the way of making one. */
  isFree(search: KeySearch): boolean {
    const isFree = this.unsettled(search).length === 0;
    if (isFree) search.through = this.follower.known.last;
    return isFree;
  }

  /** Whether the claim at this sequence has won the key. */
  isFirst(search: KeySearch, sequence: number): boolean {
    return this.unsettled(search)[0] === sequence;
  }

  async find(search: KeySearch): Promise<Earlier | undefined> {
    let earlier: Earlier | undefined;
    for (let sequence; (sequence = this.unsettled(search)[0]) !== undefined;) {
      // After `removed`, a later claim may say where scrubbing has put the event.
      earlier = (await this.findUnder(sequence, search)) ?? earlier;
      if (typeof earlier === 'object') break;
      search.through = sequence;
    }
    return earlier;
  }

  private unsettled(search: KeySearch): number[] {
    const { known } = this.follower;
    if (search.known !== known) {
      search.known = known;
      search.through = 0;
    }
    return known.claimsOf(search.fingerprint, search.through);
  }

  private async findUnder(sequence: number, search: KeySearch): Promise<Earlier | undefined> {
    const { workspace, key, fingerprint } = search;
    const claim = await shared(this.claims, sequence, () =>
      this.follower.read(sequence, workspace),
    );
    // The migration's claims can have a key twice, if it was used again after its window.
    const at = claim?.parts.findLastIndex((part) => part.fingerprints.includes(fingerprint)) ?? -1;
    const part = claim?.parts[at];
    if (!claim || !part) return undefined;
    const { stored } = part;
    if (stored && this.isPastWindow(stored.time)) return undefined;

    const messageId = messageIdOf(claim, at);
    const contents = await shared(this.contents, messageId, () =>
      stored
        ? this.readStored(part, stored.sequence, workspace)
        : this.settle({ sequence, claim, part, messageId }, workspace),
    );
    if (contents === 'removed') return contents;
    // The first release's events had no keys but their ids.
    const event = contents.find(
      ({ head, key: own = head.fromFirstFormat && head.id }) =>
        own === key && head.workspace === workspace,
    );
    return event ?? (stored && 'removed');
  }

  private async readStored(part: ClaimPart, sequence: number, by: WorkspaceUid): Promise<Contents> {
    const frame = sequence > 0 && (await this.events.read(part.partition, sequence, by));
    if (frame) return eventsIn(frame);
    await this.follower.catchUp();
    return 'removed';
  }

  private async settle(
    of: { sequence: number; claim: DatedClaim; part: ClaimPart; messageId: string },
    by: WorkspaceUid,
  ): Promise<Contents> {
    const { known } = this.follower;
    await known.graceOf(of.claim);
    const sequence = await this.events.settle(of.part.partition, of.messageId);
    if (sequence === undefined) return [];
    const frame = await this.events.readSettled(of.part.partition, sequence, by);
    if (frame) return eventsIn(frame);
    // What is gone may be the empty record that made the claim void. A repeat is better than a loss.
    await this.follower.catchUp();
    const wasStored = known.isWhole(of.sequence, of.claim);
    return wasStored && !this.isPastWindow(of.claim.time) ? 'removed' : [];
  }

  private isPastWindow(time: number): boolean {
    return time + this.events.idempotencyWindow < this.clock.now();
  }
}
