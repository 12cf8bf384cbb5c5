import assert from 'node:assert';
import type { DispatchStream, WorkListener, WorkMessage, WorkReader } from '@hookjet/broker';
import { decodePack, type Pack, type PendingDelivery, SHARED } from '@hookjet/records';
import type { WorkspaceSettings } from '../ports';
import type { Capacity } from './capacity';
import type { Source } from './unacked-delivery';
import type { UnreadableMessages } from './unreadable';

const PULLED_AT_ONCE = 64;
/** Enough to have the next pack at hand when there is room for it. */
const INBOX_BYTES = 256 * 1024;

interface Dependencies {
  readonly dispatch: DispatchStream;
  readonly settings: WorkspaceSettings;
  readonly capacity: Capacity;
  readonly unreadable: UnreadableMessages;
  readonly accept: (pending: PendingDelivery, source: Source) => void;
}

/** Opens a partition's packs in order, as fast as the process has room for their deliveries. */
export class PackIntake implements WorkListener {
  private reader?: WorkReader;
  private inbox: { message: WorkMessage; data: Buffer }[] = [];
  private bytes = 0;
  private stopped = false;

  constructor(private readonly uses: Dependencies) {}

  async start(): Promise<void> {
    this.reader = await this.uses.dispatch.read(this);
    if (this.stopped) await this.reader.close();
  }

  /** Packs that have not been opened stay unacked, for the next owner. */
  stop(): void {
    this.stopped = true;
    this.inbox = [];
    void this.reader?.stopReading();
  }

  async close(): Promise<void> {
    await this.reader?.close();
  }

  lagMs(now: number): number {
    return Math.max(0, now - (this.inbox[0]?.message.time ?? now));
  }

  room(): number {
    return !this.stopped && this.bytes < INBOX_BYTES ? PULLED_AT_ONCE : 0;
  }

  receive(message: WorkMessage, data: Buffer): void {
    this.bytes += data.length;
    if (this.inbox.push({ message, data }) === 1) this.openPacks();
  }

  private readonly openPacks = (): void => {
    const { capacity } = this.uses;
    for (let next = this.inbox[0]; next; next = this.inbox[0]) {
      if (!capacity.hasRoom) {
        capacity.whenRoom(this.openPacks);
        break;
      }
      this.inbox.shift();
      this.bytes -= next.data.length;
      const pack = this.decode(next.message, next.data);
      if (pack) this.open(pack, next.message);
    }
    this.reader?.resume();
  };

  private decode(message: WorkMessage, data: Buffer): Pack | undefined {
    try {
      return decodePack(data);
    } catch (error) {
      this.uses.unreadable.keep(message, data, error, () => message.ack());
      return undefined;
    }
  }

  private open(pack: Pack, message: WorkMessage): void {
    const { settings, accept } = this.uses;
    // The profiles must be at least as new as those that the pack was made under.
    if (pack.sharedRevision > settings.sharedRevision) settings.expect(SHARED, pack.sharedRevision);
    const deliveries = pack.deliveries.filter(({ cancelled }) => !cancelled);
    if (deliveries.length === 0) return message.ack();
    const source = sharedSource(message, deliveries.length);
    for (const pending of deliveries) accept(pending, source);
  }
}

/** A pack is acked when each of its deliveries has its next record stored: in FACTS, or in QUEUE. */
function sharedSource(pack: WorkMessage, deliveries: number): Source {
  let left = deliveries;
  return {
    isQueued: false,
    ack(): void {
      assert(left > 0, "a pack's delivery was acked twice");
      if (--left === 0) pack.ack();
    },
  };
}
