import assert from 'node:assert';
import {
  type DispatchStream,
  type PackSubject,
  RETRIES,
  type WorkListener,
  type WorkMessage,
  type WorkReader,
} from '@hookjet/broker';
import { decodePack, type Pack, type PendingDelivery, SHARED } from '@hookjet/records';
import type { Share, Waiter } from '@hookjet/shares';
import type { WorkspaceSettings } from '../ports';
import type { Capacity } from '../sharing/capacity';
import type { HalfOpenPacks } from './half-open-packs';
import type { Source } from './unacked-delivery';
import type { UnreadableMessages } from './unreadable';

const PULLED_AT_ONCE = 64;
/** Enough to have the next pack at hand when there is room for it. */
const INBOX_BYTES = 256 * 1024;

export interface SubjectDependencies {
  readonly dispatch: DispatchStream;
  readonly settings: WorkspaceSettings;
  readonly capacity: Capacity;
  readonly unreadable: UnreadableMessages;
  readonly halfOpen: HalfOpenPacks;
}

/** When a subject's packs may be opened, and where their deliveries go. */
export interface Admitter {
  mayOpen(sequence: number): boolean;
  /** If not, `waiter` is called when that may have changed. */
  mayAccept(waiter: Waiter): boolean;
  accept(pending: PendingDelivery, source: Source): void;
  /** All of this pack's deliveries have been accepted. */
  opened?(sequence: number): void;
}

/** A pack is acked when each of its deliveries has its next record stored: in FACTS, or in QUEUE. */
class OpenPack implements Source {
  readonly isQueued = false;
  /** Of those that have been `accepted` by their lanes, how many have their next record. */
  done: number;

  constructor(
    readonly message: WorkMessage,
    readonly deliveries: readonly PendingDelivery[],
    public accepted: number,
    private readonly onAcked?: () => void,
  ) {
    this.done = accepted;
  }

  ack(): void {
    assert(this.done < this.accepted, "a pack's delivery was acked twice");
    if (++this.done < this.deliveries.length) return;
    this.message.ack();
    this.onAcked?.();
  }
}

/** Opens the packs of one subject of DISPATCH in order, a delivery at a time. */
export class SubjectIntake implements WorkListener, Waiter {
  readonly reader: WorkReader;
  /** How many deliveries the last pack had. */
  packSize = 0;
  private readonly inboxBytes: Share;
  private inbox: { message: WorkMessage; data: Buffer }[] = [];
  private open?: OpenPack;
  private stopped = false;

  constructor(
    private readonly subject: PackSubject,
    private readonly admitter: Admitter,
    private readonly uses: SubjectDependencies,
  ) {
    this.inboxBytes = uses.capacity.unopenedPacks.share();
    this.reader = uses.dispatch.read(subject, this);
  }

  /** The pack whose deliveries are next. */
  get first(): WorkMessage | undefined {
    return (this.open ?? this.inbox[0])?.message;
  }

  get isIdle(): boolean {
    const { hasUnread, unackedCount, deferredCount } = this.reader;
    return !hasUnread && unackedCount + deferredCount === 0;
  }

  /** Unopened packs stay for the next owner, as does the rest of one that is half open. */
  stop(): void {
    this.stopped = true;
    void this.reader.stopReading();
    this.inbox = [];
    this.inboxBytes.giveBack(this.inboxBytes.held);
  }

  /** Once it has stopped, and what it had handed on is recorded, says where the next owner goes on. */
  async saveProgress(): Promise<void> {
    const { open, subject } = this;
    if (!open || open.done < open.accepted) return;
    await this.uses.halfOpen.save(subject, open.message, open.done);
  }

  room(): number {
    if (this.stopped || this.inboxBytes.held >= INBOX_BYTES) return 0;
    // The packs that fill the budget are heavy workspaces', and may be waiting for a shared one.
    const isCommon = this.subject === SHARED || this.subject === RETRIES;
    return isCommon || this.inboxBytes.mayTake(this) ? PULLED_AT_ONCE : 0;
  }

  receive(message: WorkMessage, data: Buffer): void {
    if (this.stopped) return;
    this.inboxBytes.take(data.length);
    if (this.inbox.push({ message, data }) === 1 && !this.open) this.advance();
  }

  advance(): void {
    const { admitter } = this;
    if (this.stopped) return;
    for (let { first } = this; first; { first } = this) {
      if (!admitter.mayOpen(first.sequence) || !admitter.mayAccept(this)) break;
      const open = this.open ?? this.openNext();
      if (open) this.acceptNext(open);
      else admitter.opened?.(first.sequence);
    }
    this.reader.resume();
  }

  private acceptNext(open: OpenPack): void {
    const pending = open.deliveries[open.accepted++];
    this.open = open.accepted < open.deliveries.length ? open : undefined;
    if (pending) this.admitter.accept(pending, open);
    if (!this.open) this.admitter.opened?.(open.message.sequence);
  }

  /** Nothing if the pack has nothing to send, or cannot be read. */
  private openNext(): OpenPack | undefined {
    const { settings, halfOpen } = this.uses;
    const next = this.inbox.shift();
    assert(next, 'there is no pack to open');
    const { message, data } = next;
    this.inboxBytes.giveBack(data.length);
    const pack = this.decode(message, data);
    if (!pack) return undefined;
    // The profiles must be at least as new as those that the pack was made under.
    if (pack.sharedRevision > settings.sharedRevision) settings.expect(SHARED, pack.sharedRevision);
    const deliveries = pack.deliveries.filter(({ cancelled }) => !cancelled);
    if (deliveries.length === 0) return void message.ack();
    this.packSize = deliveries.length;
    const done = halfOpen.doneOf(this.subject, message);
    const forget = done > 0 ? (): void => halfOpen.forget(this.subject) : undefined;
    return new OpenPack(message, deliveries, done, forget);
  }

  private decode(message: WorkMessage, data: Buffer): Pack | undefined {
    try {
      return decodePack(data);
    } catch (error) {
      this.uses.unreadable.keep(message, data, error, () => message.ack());
      return undefined;
    }
  }
}
