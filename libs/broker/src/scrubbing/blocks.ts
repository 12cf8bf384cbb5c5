import { encodeBlank } from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import { Broker } from '../broker';
import type { Stream } from '../namespace';
import { StorageGauge } from '../storage-gauge';

/** NATS keeps a stream in files, its blocks, of at most this size. */
export const BLOCK_BYTES = 8 * 2 ** 20;
const PADDING_BYTES = 2 ** 19;

/** By the name of a stream, a sequence. No block from there on has what is being scrubbed. */
export type Barriers = Record<string, number>;

/**
 * A message that was acked, deleted or purged stays in its block until every other there has gone
 * too, and no request can overwrite it. So the way to be rid of it is to empty its block.
 */
@Injectable()
export class Blocks {
  constructor(
    private readonly broker: Broker,
    private readonly storage: StorageGauge,
  ) {}

  /** Fills the stream's last block with messages that go at once, and resolves to the next sequence. */
  async close({ name, subject }: Stream): Promise<number> {
    const { broker } = this;
    const bytes = Math.min(PADDING_BYTES, broker.maxEventBytes, this.storage.modestBytes);
    const padding = encodeBlank(Math.ceil(bytes));
    let last = 0;
    for (let written = 0; written <= BLOCK_BYTES; written += padding.length) {
      last = (await broker.publish(subject, padding)).seq;
      await broker.deleteMessage(name, last);
    }
    return last + 1;
  }

  async areGone(name: string, barrier: number): Promise<boolean> {
    const { messages, first_seq, last_seq } = await this.broker.stateOf(name);
    // A stream that ends too soon has been made anew.
    return messages === 0 || first_seq >= barrier || last_seq < barrier - 1;
  }
}
