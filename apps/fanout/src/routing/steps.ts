import type { AcceptedEvent, Decision, KeptBody, PendingDelivery } from '@hookjet/records';

/** An event that some endpoints could not be given. It is set aside for them. */
export interface Unrouted {
  readonly event: AcceptedEvent;
  readonly sequence: number;
  readonly error: unknown;
}

export interface RoutedDelivery extends PendingDelivery {
  /** What history has of the body. */
  readonly kept: KeptBody;
}

/** What goes into a pack. */
export type Item = RoutedDelivery | Decision | Unrouted;

/**
 * Fan-out's work comes in steps, and a workspace's turn can end between any two. Beside an item:
 * - a number is the most that the deliveries which follow can cost, by `costOf`;
 * - `pause` follows some work that gave no item;
 * - `store` asks for the items so far to be stored before the next step;
 * - `wait` says that nothing can be done until settings have been loaded.
 */
export type Step = Item | number | 'pause' | 'store' | 'wait';

/** The last endpoint of an event whose delivery has been taken. See `LastMatch`. */
export interface Mark {
  recipient: number;
  endpoint: number;
}
