import { setTimeout as sleep } from 'node:timers/promises';
import { SHARED } from '@hookjet/records';
import type { Waiter } from '@hookjet/shares';
import { type ConsumerInfo, type MsgHdrs, MsgHdrsImpl, nanos } from 'nats';
import type { Broker } from '../broker';
import { Consumer, type Message, readAckSubject } from '../consumer';
import { BrokerUnavailable } from '../errors';
import { answerBytes, readMessage } from '../single-messages';
import { unlessRemoved } from '../stored-messages';
import type { MessageRef, SourceAddress, SourceMessage } from './source';
import { ACK_WAIT_MS } from './source-streams';

/** What is read ahead while the lot before it is being stored. */
const LOT = { messages: 1000, bytes: 4 * 2 ** 20 };
const WAITING_PULL = { bytes: 64 * 1024, expiresMs: 3000 };
/** The server looks for expired messages 100 ms after a change of the ack wait. */
const RECALL = { ackWaitMs: 1, takesMs: 300, silenceMs: 2000 };
/** Room for its headers. It also keeps so few requests waiting that others get their turn. */
const REREAD_HEAD_BYTES = 256 * 1024;
const NO_HEADERS = Object.freeze({});

function headersOf(headers: MsgHdrs | undefined): SourceMessage['headers'] {
  if (!headers) return NO_HEADERS;
  return Object.fromEntries(
    [...headers].map(([name, [value = '']]) => [name.toLowerCase(), value]),
  );
}

function messageOf(
  { sequence, ackSubject }: Omit<MessageRef, 'bytes'>,
  found: { subject: string; headers?: MsgHdrs; data: Buffer },
): SourceMessage {
  const { storedAt } = readAckSubject(ackSubject);
  const [{ subject, data: body }, headers] = [found, headersOf(found.headers)];
  return { sequence, ackSubject, bytes: body.length, storedAt, subject, headers, body };
}

/**
 * One reading of a source's durable consumer. Order holds because every unacked message is in its
 * hands: it begins by recalling what the last reader left, and ends as soon as one may be missing.
 */
export class SourceFeed implements Waiter {
  private readonly consumer: Consumer;
  private readonly unsubscribe: () => void;
  private readonly unacked = new Set<number>();
  private lot: SourceMessage[] = [];
  private lotBytes = 0;
  private failure?: Error;
  private wake: () => void = () => undefined;
  private readonly address: SourceAddress;

  constructor(
    private readonly broker: Broker,
    private readonly opening: ConsumerInfo,
  ) {
    this.address = { stream: opening.stream_name, name: opening.name };
    this.consumer = new Consumer(
      broker,
      this.address,
      {
        message: (message) => this.receive(message),
        pullEnded: (end) => (end === 'broken' ? this.fail('a pull broke off') : this.advance()),
      },
      opening.num_pending + opening.num_ack_pending > 0,
    );
    this.consumer.delivered = opening.delivered.consumer_seq;
    this.unsubscribe = broker.onConnected(() => this.fail('the connection was lost'));
  }

  /** Call it first. Gives all that is unacked, in any order. These are older than any later lot. */
  async *recall(signal: AbortSignal): AsyncGenerator<SourceMessage[]> {
    const { num_ack_pending: wanted, delivered, config } = this.opening;
    if (wanted > 0 || config.ack_wait !== nanos(ACK_WAIT_MS)) {
      await this.setAckWait(RECALL.ackWaitMs);
      await sleep(RECALL.takesMs, undefined, { signal });
      await this.setAckWait(ACK_WAIT_MS);
    }
    for (let found = 0; found < wanted;) {
      const lot = await this.next(RECALL.silenceMs, signal);
      if (lot.length === 0) throw this.broken('it did not send what is unacked');
      found += lot.filter(({ sequence }) => sequence <= delivered.stream_seq).length;
      yield lot;
    }
  }

  /** The messages that have come, or that come first within that time. */
  async next(waitMs: number, signal: AbortSignal): Promise<SourceMessage[]> {
    if (this.lot.length === 0) await this.arrival(waitMs, signal);
    if (this.failure) throw this.failure;
    const { lot } = this;
    [this.lot, this.lotBytes] = [[], 0];
    this.advance();
    return lot;
  }

  /** As many from the front as make a lot. In the place of one that its stream has dropped is its ref. */
  reread(refs: readonly MessageRef[]): Promise<(SourceMessage | MessageRef)[]> {
    let bytes = 0;
    const lot = refs
      .slice(0, LOT.messages)
      .filter((ref) => (bytes += ref.bytes) - ref.bytes < LOT.bytes);
    return Promise.all(lot.map((ref) => this.rereadOne(ref)));
  }

  ack({ sequence, ackSubject }: MessageRef): void {
    this.broker.connection.publish(ackSubject);
    this.unacked.delete(sequence);
  }

  async info(): Promise<ConsumerInfo> {
    return this.broker.manager.consumers.info(this.address.stream, this.address.name);
  }

  /** For when all has been quiet for a while: a message or an ack may have been lost on its way. */
  verify({ num_ack_pending }: ConsumerInfo): void {
    if (num_ack_pending > this.unacked.size) throw this.broken('it waits for acks that we do not');
  }

  advance(): void {
    const { consumer, broker } = this;
    if (consumer.pulling || this.failure || !broker.connected || this.lotBytes >= LOT.bytes) return;
    const room = Math.min(
      LOT.messages - this.lot.length,
      this.opening.config.max_batch || Infinity,
    );
    if (room <= 0) return;
    if (!consumer.hasMore) return consumer.wait(room, WAITING_PULL.bytes, WAITING_PULL.expiresMs);
    const share = broker.budgets.reads.of(this.address.name);
    if (share.mayTake(this)) consumer.fetch(room, share, broker.maxMessageBytes);
  }

  /** Waits for its acks to have left, so that the next reader is not given those messages again. */
  async close(): Promise<void> {
    this.fail('it is closed');
    this.unsubscribe();
    this.consumer.close();
    await this.info().catch(() => undefined);
  }

  private async rereadOne(ref: MessageRef): Promise<SourceMessage | MessageRef> {
    const { broker, address } = this;
    const { stream } = address;
    const seq = ref.sequence;
    const found = await broker.budgets.reads
      .of(address.name)
      .during(answerBytes(ref.bytes + REREAD_HEAD_BYTES), () =>
        unlessRemoved(broker, stream, seq, () => readMessage(broker, SHARED, stream, { seq })),
      );
    const headers = found?.rawHeaders && MsgHdrsImpl.decode(found.rawHeaders);
    return found ? messageOf(ref, { ...found, headers }) : ref;
  }

  private receive(message: Message): void {
    if (this.unacked.has(message.sequence)) return;
    this.unacked.add(message.sequence);
    this.lot.push(messageOf(message, message));
    this.lotBytes += message.data.length;
    this.wake();
  }

  private async arrival(waitMs: number, signal: AbortSignal): Promise<void> {
    this.advance();
    if (!this.failure && !signal.aborted && waitMs > 0) {
      const timer = setTimeout(() => this.wake(), waitMs);
      const wake = (): void => this.wake();
      signal.addEventListener('abort', wake);
      await new Promise<void>((resolve) => (this.wake = resolve));
      signal.removeEventListener('abort', wake);
      clearTimeout(timer);
    }
    if (this.failure) throw this.failure;
  }

  private async setAckWait(ms: number): Promise<void> {
    const { stream, name } = this.address;
    await this.broker.manager.consumers.update(stream, name, { ack_wait: nanos(ms) });
  }

  private broken(why: string): Error {
    return new BrokerUnavailable('away', `a source's consumer is read afresh, as ${why}`);
  }

  private fail(why: string): void {
    this.failure ??= this.broken(why);
    this.wake();
  }
}
