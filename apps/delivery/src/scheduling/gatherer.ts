import type { Connection } from '@hookjet/broker';
import type { Clock } from '@hookjet/clock';
import { type PendingDelivery, queuedBytesOf } from '@hookjet/records';

/** Of one message. More would save the broker little, and it is read whole. */
const MOST = { deliveries: 64, bytes: 128 * 1024 };
/** Their packs stay unacked for this long, and a sweep more. */
const LINGER_MS = 1800;
/** A leaky bucket of deliveries. It fills while a partition queues more than leaks. */
const TRAFFIC = { leaksPerMs: 0.05, most: 32 };

interface Gathering {
  readonly deliveries: PendingDelivery[];
  readonly since: number;
  readonly stored: Promise<number>;
  readonly settleAs: (write: Promise<number>) => void;
  bytes: number;
  inOrder: boolean;
}

export interface GathererDependencies {
  readonly clock: Clock;
  readonly connection: Connection;
}

interface Destination {
  write(deliveries: readonly PendingDelivery[], inOrder: boolean): Promise<number>;
  /** Whether they may wait for more, though no write is under way. */
  mayLinger(): boolean;
}

/** How fast a partition queues deliveries. A trickle costs the broker little, so it never lingers. */
export class QueueTraffic {
  private level = 0;
  private at = 0;

  constructor(
    private readonly clock: Clock,
    private readonly busyAbove: number,
  ) {}

  get isBusy(): boolean {
    return this.levelAt(this.clock.now()) > this.busyAbove;
  }

  count(): void {
    const now = this.clock.now();
    this.level = Math.min(TRAFFIC.most, this.levelAt(now) + 1);
    this.at = now;
  }

  private levelAt(now: number): number {
    return Math.max(0, this.level - Math.abs(now - this.at) * TRAFFIC.leaksPerMs);
  }
}

/** Puts deliveries for one subject into shared messages. They gather while a write is under way. */
export class Gatherer {
  private open?: Gathering;
  private underWay = 0;

  constructor(
    private readonly destination: Destination,
    private readonly uses: GathererDependencies,
  ) {}

  /** Of those that have gathered. */
  get bytes(): number {
    return this.open?.bytes ?? 0;
  }

  /** Resolves to the sequence of its message. */
  add(pending: PendingDelivery, inOrder: boolean): Promise<number> {
    const { modestBytes, maxMessageBytes } = this.uses.connection;
    // A size is only an estimate, so it keeps well below what the broker would refuse.
    const mostBytes = Math.min(MOST.bytes, modestBytes, maxMessageBytes / 4);
    const bytes = queuedBytesOf(pending);
    if (this.bytes + bytes > mostBytes) this.flush();
    const open = (this.open ??= this.begin());
    open.deliveries.push(pending);
    open.bytes += bytes;
    open.inOrder ||= inOrder;
    if (open.deliveries.length >= MOST.deliveries || open.bytes + bytes > mostBytes) this.flush();
    else this.review();
    return open.stored;
  }

  /** Writes what has gathered, unless it has a reason to wait. */
  review(): void {
    const { open } = this;
    if (!open || this.underWay > 0) return;
    const isOld = Math.abs(this.uses.clock.now() - open.since) >= LINGER_MS;
    if (isOld || !this.destination.mayLinger()) this.flush();
  }

  flush(): void {
    const { open } = this;
    if (!open) return;
    this.open = undefined;
    this.underWay++;
    const ended = (): void => {
      this.underWay--;
      this.review();
    };
    open.settleAs(this.destination.write(open.deliveries, open.inOrder).finally(ended));
  }

  private begin(): Gathering {
    let settleAs!: Gathering['settleAs'];
    const stored = new Promise<number>((resolve) => (settleAs = resolve));
    const since = this.uses.clock.now();
    return { deliveries: [], since, stored, settleAs, bytes: 0, inOrder: false };
  }
}
