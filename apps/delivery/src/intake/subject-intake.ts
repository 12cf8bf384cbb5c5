import assert from 'node:assert';
import type { DispatchStream, WorkListener, WorkMessage, WorkReader } from '@hookjet/broker';
import {
  decodePack,
  type Pack,
  type PendingDelivery,
  SHARED,
  type WorkspaceUid,
} from '@hookjet/records';
import type { Share, Waiter } from '@hookjet/shares';
import type { WorkspaceSettings } from '../ports';
import type { Capacity } from '../sharing/capacity';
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

interface OpenPack {
  readonly message: WorkMessage;
  readonly deliveries: readonly PendingDelivery[];
  readonly source: Source;
  next: number;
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
    private readonly workspace: WorkspaceUid,
    private readonly admitter: Admitter,
    private readonly uses: SubjectDependencies,
  ) {
    this.inboxBytes = uses.capacity.unopenedPacks.share();
    this.reader = uses.dispatch.read(workspace, this);
  }

  /** The pack whose deliveries are next. */
  get first(): WorkMessage | undefined {
    return (this.open ?? this.inbox[0])?.message;
  }

  get isIdle(): boolean {
    const { hasUnread, unackedCount, deferredCount } = this.reader;
    return !hasUnread && unackedCount + deferredCount === 0;
  }

  /** Unopened packs stay for the next owner. It would repeat a half-sent one, so that is finished. */
  stop(): void {
    this.stopped = true;
    void this.reader.stopReading();
    this.inbox = [];
    this.inboxBytes.giveBack(this.inboxBytes.held);
    while (this.open) this.acceptNext(this.open);
  }

  room(): number {
    if (this.stopped || this.inboxBytes.held >= INBOX_BYTES) return 0;
    // The packs that fill the budget may be waiting for a shared one.
    return this.workspace === SHARED || this.inboxBytes.mayTake(this) ? PULLED_AT_ONCE : 0;
  }

  receive(message: WorkMessage, data: Buffer): void {
    if (this.stopped) return;
    this.inboxBytes.take(data.length);
    if (this.inbox.push({ message, data }) === 1 && !this.open) this.advance();
  }

  advance(): void {
    const { admitter } = this;
    for (let { first } = this; first; { first } = this) {
      if (!admitter.mayOpen(first.sequence) || !admitter.mayAccept(this)) break;
      const open = this.open ?? this.openNext();
      if (open) this.acceptNext(open);
      else admitter.opened?.(first.sequence);
    }
    this.reader.resume();
  }

  private acceptNext(open: OpenPack): void {
    const pending = open.deliveries[open.next++];
    this.open = open.next < open.deliveries.length ? open : undefined;
    if (pending) this.admitter.accept(pending, open.source);
    if (!this.open) this.admitter.opened?.(open.message.sequence);
  }

  /** Nothing if the pack has nothing to send, or cannot be read. */
  private openNext(): OpenPack | undefined {
    const { settings } = this.uses;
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
    return { message, deliveries, source: sourceOf(message, deliveries.length), next: 0 };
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

/** A pack is acked when each of its deliveries has its next record stored: in FACTS, or in QUEUE. */
function sourceOf(pack: WorkMessage, deliveries: number): Source {
  let left = deliveries;
  return {
    isQueued: false,
    ack(): void {
      assert(left > 0, "a pack's delivery was acked twice");
      if (--left === 0) pack.ack();
    },
  };
}
