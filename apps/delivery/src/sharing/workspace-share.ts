import type { Delivery, PendingDelivery } from '@hookjet/records';
import { costOf, type Share } from '@hookjet/shares';
import type { Capacity } from './capacity';
import type { Cohort } from './window';

/** What a delivery in memory takes beside its body. */
const DELIVERY_BYTES = 4096;
/** A smaller body is not worth looking up. */
const SHARED_FROM_BYTES = 4096;
/** Parts of a share. Packs stop before queues do, so that a queue can always drain. */
const MEMORY = { tightAt: 1 / 4, packsStopAt: 1 / 2, alwaysBytes: 64 * 1024 };
const SOCKETS_TIGHT_AT = 1 / 2;

const keyOf = ({ acceptance, bodyKey }: Delivery): string => acceptance + bodyKey;

/** One workspace's part of the process's window, memory and sockets. */
export class WorkspaceShare {
  readonly window: Share;
  readonly memory: Share;
  readonly sockets: Share;
  /** How much of the shared subject's window it has. */
  borrowed = 0;
  /** How many attempts have been started. */
  attempts = 0;
  /** Of what waits to be written to its queues. */
  unqueuedBytes = 0;
  private readonly bodies = new Map<string, { readonly body: Buffer; users: number }>();
  private ownCohort?: Cohort;
  private borrowedCohort?: Cohort;

  constructor(private readonly capacity: Capacity) {
    this.window = capacity.window.budget.share();
    this.memory = capacity.memory.share();
    this.sockets = capacity.sockets.share();
  }

  /** Its queues are then read one message at a time, and its slow endpoints get one attempt each. */
  get isTight(): boolean {
    return !this.memory.hasRoom(MEMORY.tightAt) || !this.sockets.hasRoom(SOCKETS_TIGHT_AT);
  }

  /** Without it, its own packs stay unopened, and what it has in shared ones goes to its queues. */
  get hasMemoryForNew(): boolean {
    return this.memory.hasRoom(MEMORY.packsStopAt) || this.memory.held < MEMORY.alwaysBytes;
  }

  /** Counts a delivery as in memory, and gives the body to keep: a large one is held only once. */
  hold({ delivery, body }: PendingDelivery): Buffer {
    this.capacity.deliveries++;
    const held = body.length < SHARED_FROM_BYTES ? undefined : this.bodies.get(keyOf(delivery));
    // Fan-out that is repeated under a changed profile can give other bytes the same name.
    if (held && (held.body === body || held.body.equals(body))) {
      held.users++;
      this.memory.take(DELIVERY_BYTES);
      return held.body;
    }
    if (!held && body.length >= SHARED_FROM_BYTES) {
      this.bodies.set(keyOf(delivery), { body, users: 1 });
    }
    this.memory.take(DELIVERY_BYTES + body.length);
    return body;
  }

  release({ delivery, body }: PendingDelivery): void {
    this.capacity.deliveries--;
    const held = body.length < SHARED_FROM_BYTES ? undefined : this.bodies.get(keyOf(delivery));
    const staysHeld = held?.body === body && --held.users > 0;
    if (held?.users === 0) this.bodies.delete(keyOf(delivery));
    this.memory.giveBack(DELIVERY_BYTES + (staysHeld ? 0 : body.length));
  }

  enterWindow({ body }: PendingDelivery): Cohort {
    const { window } = this.capacity;
    return (this.ownCohort = window.enter(costOf(body.length), this.window, this.ownCohort));
  }

  /** For a delivery from the shared subject. Without a place, it takes its workspace's turn to go. */
  enterSharedWindow({ body }: PendingDelivery): Cohort | undefined {
    const { window, sharedWindow, budgets } = this.capacity;
    if (this.borrowed >= budgets.windowOfLight) return undefined;
    const cost = costOf(body.length);
    return (this.borrowedCohort = window.enter(cost, sharedWindow, this.borrowedCohort, this));
  }

  leaveWindow(pending: PendingDelivery & { cohort?: Cohort }): void {
    if (pending.cohort) this.capacity.window.leave(costOf(pending.body.length), pending.cohort);
    pending.cohort = undefined;
  }
}
