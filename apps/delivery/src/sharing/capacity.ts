import type { Clock } from '@hookjet/clock';
import { Budget, type Share } from '@hookjet/shares';
import type { DeliveryBudgets } from '../ports';
import { Window } from './window';

/** The light workspaces together count for this many heavy ones, so they nearly always go first. */
const WEIGHT_OF_SHARED = 16;
const OVERRUN = 1.25;

/** What one process has to share out among workspaces. */
export class Capacity {
  readonly window: Window;
  /** The part of the window for packs of the shared subject, in all partitions together. */
  readonly sharedWindow: Share;
  readonly memory: Budget;
  readonly sockets: Budget;
  readonly unopenedPacks: Budget;
  /** How many deliveries are in memory. */
  deliveries = 0;

  constructor(
    clock: Clock,
    readonly budgets: DeliveryBudgets,
  ) {
    const soon = (action: () => void): void => clock.soon(action);
    this.window = new Window(clock, budgets.window);
    this.sharedWindow = this.window.budget.share(WEIGHT_OF_SHARED);
    this.memory = new Budget({ limit: budgets.memoryBytes, soon });
    this.sockets = new Budget({ limit: budgets.sockets, soon });
    this.unopenedPacks = new Budget({ limit: budgets.unopenedPackBytes, soon });
  }

  /** Reads from queues can overrun the budget a little, and that must not stop the light workspaces. */
  get hasMemoryForShared(): boolean {
    return this.memory.used < OVERRUN * this.budgets.memoryBytes;
  }
}
