import type { EndpointSnapshot } from '@hookjet/directory';
import type { Outcome } from '@hookjet/egress';
import type { Attempt, PendingDelivery } from '@hookjet/records';

/** Makes attempts. It neither decides what follows one, nor records it. */
export interface Sender {
  /** False if this process cannot send to the endpoint at all. Its deliveries then wait. */
  isReady(endpoint: EndpointSnapshot): boolean;
  /**
   * Starts one request for `deliveries`. `onSent` is called each time that it goes on the wire.
   * It throws only for a fault of ours: a request that fails is an answer like any other.
   */
  send(
    deliveries: readonly [PendingDelivery],
    endpoint: EndpointSnapshot,
    onSent?: () => void,
  ): Sending;
}

/** An attempt that is open. */
export interface Sending {
  /** As the log shows it until it is answered. */
  readonly attempt: Attempt;
  readonly answer: Promise<Answer>;
  /** Ends it now, as `interrupted` unless the receiver's status has already come. */
  interrupt(): void;
}

export interface Answer {
  /** As the log keeps it. */
  readonly attempt: Attempt;
  readonly outcome: Outcome;
}
