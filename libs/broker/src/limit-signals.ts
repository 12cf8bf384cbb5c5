import { Injectable } from '@nestjs/common';
import { Broadcast } from './broadcast';
import { Broker } from './broker';

/** Milliseconds of allowance, by the key of its limit. */
type Amounts = [key: string, ms: number][];

export interface Limit {
  readonly perSecond: number;
  /** How many milliseconds' worth may be taken at once. */
  readonly burstMs: number;
}

/** What one replica of the API tells the others about the rate limits that they share. */
export type LimitSignal = { readonly from: string } & (
  | { readonly kind: 'spent'; readonly amounts: Amounts }
  | { readonly kind: 'claim'; id: number; key: string; limit: Limit; count: number }
  /** It has just connected. The others answer with their `levels`. */
  | { readonly kind: 'hello' }
  | { readonly kind: 'levels'; readonly amounts: Amounts }
);

/** A sender hears its own signals too, in their place among the others'. */
@Injectable()
export class LimitSignals extends Broadcast<LimitSignal> {
  constructor(broker: Broker) {
    super(broker, 'limits');
  }
}
