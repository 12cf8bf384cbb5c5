import { SHARED } from '@hookjet/records';
import type { ConsumerInfo } from 'nats';
import type { Broker } from '../broker';
import { readMessageInTurn } from '../single-messages';

/** What a source has yet to ack. */
export interface SourceLag {
  readonly messages: number;
  /** The age of the oldest. */
  readonly seconds: number;
  /** Read already: they wait for their workspace, or are being stored just now. */
  readonly unacked: number;
}

export async function measureLag(broker: Broker, consumer: ConsumerInfo): Promise<SourceLag> {
  const { stream_name, config, ack_floor, delivered, num_pending, num_ack_pending } = consumer;
  const messages = num_pending + num_ack_pending;
  const finished = (num_ack_pending > 0 ? ack_floor : delivered).stream_seq;
  const query = {
    seq: Math.max(finished + 1, config.opt_start_seq ?? 0),
    next_by_subj: config.filter_subject || '>',
  };
  const oldest = messages > 0 && (await readMessageInTurn(broker, SHARED, stream_name, query));
  const seconds = oldest ? Math.max(0, Date.now() - oldest.time) / 1000 : 0;
  return { messages, seconds, unacked: num_ack_pending };
}
