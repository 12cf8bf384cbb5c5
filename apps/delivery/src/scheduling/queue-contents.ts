import type { QueueAddress, QueuedMessage, QueueStream } from '@hookjet/broker';
import { kindOf } from '@hookjet/errors';
import type { PendingDelivery } from '@hookjet/records';
import type { MessageCount } from '../recording/ledger-entry';
import type { QueueLedger } from '../recording/queue-ledger';
import { decodeFor } from './queue-reading';

/** What is left to do of a message that no reader has been given. */
export interface Unfinished {
  readonly deliveries: readonly PendingDelivery[];
  readonly rewrite?: number;
}

/** Looks into a queue's messages without taking them. */
export class QueueContents {
  constructor(
    private readonly address: QueueAddress,
    private readonly uses: { readonly queues: QueueStream; readonly ledger: QueueLedger },
  ) {}

  /** The first delivery, as the broker has it now, if it is the same one. */
  async headIfItIs({ delivery }: PendingDelivery): Promise<PendingDelivery | undefined> {
    const first = await this.uses.queues.messageAfter(this.address, 0);
    const head = first && this.unfinishedIn(first)?.deliveries[0];
    return head?.delivery.stamp === delivery.stamp ? head : undefined;
  }

  /** Undefined for a damaged message, which is set aside when a reader comes to it. */
  unfinishedIn({ sequence, data }: QueuedMessage): Unfinished | undefined {
    try {
      const { deliveries, rewrite } = decodeFor(this.address, data);
      const entry = this.uses.ledger.find(this.address.endpoint);
      const finished = entry?.finishedIn(sequence, deliveries[0].delivery.stamp);
      return { deliveries: deliveries.filter((_, index) => !finished?.includes(index)), rewrite };
    } catch (error) {
      if (kindOf(error) !== 'bad_data') throw error;
      return undefined;
    }
  }

  /** A message that cannot be read counts as one. */
  async countAfter(sequence: number): Promise<MessageCount | undefined> {
    const next = await this.uses.queues.messageAfter(this.address, sequence);
    if (!next) return undefined;
    try {
      return {
        sequence: next.sequence,
        deliveries: this.unfinishedIn(next)?.deliveries.length ?? 1,
      };
    } catch {
      return { sequence: next.sequence, deliveries: 1 };
    }
  }
}
