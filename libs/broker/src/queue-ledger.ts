import type { EndpointUid, Stamp } from '@hookjet/records';

/** The table of STATE in which a partition's owner says what the broker cannot of shared messages. */
export const LEDGER_TABLE = 'ledger';

/** The deliveries of a shared message that have their next record, by their places in it. */
export interface FinishedPart {
  readonly sequence: number;
  /** Of its first delivery. That tells it from a namesake in a stream that was replaced. */
  readonly stamp: Stamp;
  readonly indexes: number[];
}

/** Of one queue that may have shared messages. */
export interface LedgerLine {
  readonly endpoint: EndpointUid;
  /** How many more unfinished deliveries it has than messages. */
  readonly surplus: number;
  /** It was saved at a clean stop. Otherwise the queue may have changed since. */
  readonly isExact?: boolean;
  readonly finished?: readonly FinishedPart[];
}

export interface LedgerPage {
  readonly lines: readonly LedgerLine[];
}
