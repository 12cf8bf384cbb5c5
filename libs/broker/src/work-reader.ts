import { setTimeout as sleep } from 'node:timers/promises';
import { Outage } from '@hookjet/errors';
import { AckPolicy, type ConsumerInfo, DeliverPolicy, nanos } from 'nats';
import { addWithLeader } from './add-with-leader';
import type { Broker } from './broker';
import type { Message } from './consumer';
import { DeferredMessages } from './deferred-messages';
import { hasCode, ignoring, JetStreamCode } from './errors';
import type { Lease } from './lease';
import type { WorkListener, WorkMessage, WorkReader } from './partition-streams';
import { Reader } from './reader';
import { removeConsumers } from './remove-consumers';

export interface WorkSource {
  readonly stream: string;
  /** Begins the names of this source's consumers, which end with the lease's epoch. */
  readonly prefix: string;
  readonly subject: string;
  /** Absent for the subject that a partition's workspaces share. */
  readonly workspace?: number;
}

export interface OwnSource extends WorkSource {
  readonly workspace: number;
  /** It must not have a consumer. */
  readonly isDirectOnly?: boolean;
}

interface Creation {
  made(): void;
  /** The stream has all the consumers that it may. True if the reader is given up. */
  refused(): boolean;
}

/** A message that was handed on, until its ack is confirmed or it is deferred. */
interface Receipt {
  readonly time: number;
  ackSubject: string;
  ackedAt?: number;
}

const ACK = Buffer.from('+ACK');
const ACK_WAIT_MS = 30_000;
const KEEP_ALIVE_MS = 10_000;
/** An ack whose answer was lost is never confirmed, so after this long the stream is asked. */
const UNCONFIRMED_ACK_MS = 60_000;
/** Each NAK restarts the broker's redelivery timer, so a steady run of them would hold it back. */
const NAK_BUNCH_MS = 100;
/** Replicas may apply an ack two heartbeats after it is confirmed. Deleting the consumer undoes it. */
const REPLICATION_MS = 2200;

let consumersMade = 0;

/** Reads a work queue through a consumer that it replaces whenever it is in doubt. */
export class NatsWorkReader extends Reader implements WorkReader {
  private readonly unacked = new Map<number, Receipt>();
  private readonly deferred = new DeferredMessages();
  private readonly keepAlive = setInterval(() => this.showProgress(), KEEP_ALIVE_MS);
  private naks: { receipt: Receipt; sequence: number; until: number }[] = [];
  private consumerName?: string;
  private contested = false;
  /** Its consumer is about to be removed, which could undo an ack. */
  private acksWait = false;
  private acksUnderWay = 0;
  private lastAckAt = 0;
  /** By the present consumer. Anything up to it that comes is coming back. */
  private lastSent = 0;
  readonly hasConsumer = true;

  constructor(
    broker: Broker,
    private readonly source: WorkSource,
    private readonly lease: Lease,
    private readonly listener: WorkListener,
    private readonly creation?: Creation,
  ) {
    super(broker, source.stream, source.workspace);
    this.reopen();
  }

  get hasUnread(): boolean {
    return this.pending !== 0;
  }

  get isOpen(): boolean {
    return this.pending !== undefined;
  }

  get unackedCount(): number {
    return this.unacked.size;
  }

  get deferredCount(): number {
    return this.deferred.count;
  }

  get earliestDeferred(): number {
    return this.deferred.earliest;
  }

  stopReading(): Promise<void> {
    return this.end();
  }

  /** Waits for the acks to be safe, then removes the consumer. */
  async close(): Promise<void> {
    await this.end();
    clearInterval(this.keepAlive);
    await this.settleAcks();
    if (!this.lease.valid()) return;
    // Whoever reads this source next removes a consumer that is left behind.
    await this.removeOwnConsumer().catch(() => undefined);
    const unconfirmed = [...this.unacked].filter(([, receipt]) => receipt.ackedAt);
    await Promise.all(unconfirmed.map(([sequence, receipt]) => this.discard(sequence, receipt)));
  }

  protected async create(): Promise<ConsumerInfo> {
    if (!this.lease.valid()) throw new Outage('the lease has run out');
    // A work queue allows one consumer for a subject, so after a failure we look for another.
    const { contested } = this;
    this.contested = true;
    await this.settleAcks();
    await this.removeOwnConsumer();
    if (contested) await removeConsumers(this.broker, this.source, this.lease);
    this.consumerName = `${this.source.prefix}${this.lease.epoch}_${consumersMade++}`;
    const config = {
      durable_name: this.consumerName,
      filter_subject: this.source.subject,
      deliver_policy: DeliverPolicy.All,
      ack_policy: AckPolicy.Explicit,
      ack_wait: nanos(ACK_WAIT_MS),
      // A deferred message keeps its slot, so any limit would let waiting retries stop the queue.
      max_ack_pending: -1,
      mem_storage: true,
    };
    try {
      const isWanted = (): boolean => this.lease.valid() && !this.ended.aborted;
      const info = await addWithLeader(this.broker, this.stream, config, isWanted);
      this.contested = false;
      this.creation?.made();
      return info;
    } catch (error) {
      const isGivenUp = hasCode(error, JetStreamCode.tooManyConsumers) && this.creation?.refused();
      throw isGivenUp ? new Outage('the stream can have no more consumers') : error;
    }
  }

  protected opened(): void {
    this.acksWait = false;
    this.deferred.clear();
    this.lastSent = 0;
    for (const { sequence } of this.naks) this.unacked.delete(sequence);
    this.naks = [];
  }

  protected room(): number {
    return this.listener.room();
  }

  protected async isStuck(info: ConsumerInfo): Promise<boolean> {
    if (info.num_pending > 0) return true;
    // The owner of a workspace's subject knows what is in it, and notices by itself.
    const { subject, workspace } = this.source;
    if (workspace) return false;
    const { subjects } = await this.broker.stateOf(this.stream, subject);
    return (subjects?.[subject] ?? 0) > this.deferred.count && this.unacked.size === 0;
  }

  protected receive({ sequence, time, ackSubject, data }: Message): void {
    const isComingBack = sequence <= this.lastSent;
    this.lastSent = Math.max(this.lastSent, sequence);
    const known = this.unacked.get(sequence);
    if (known?.time === time) {
      known.ackSubject = ackSubject;
      if (known.ackedAt) this.sendAck(sequence, known);
      return;
    }
    const receipt: Receipt = { time, ackSubject };
    this.unacked.set(sequence, receipt);
    if (isComingBack) this.deferred.remove(sequence);
    const message: WorkMessage = {
      stream: this.stream,
      sequence,
      time,
      bytes: data.length,
      ack: this.ack.bind(this, sequence, receipt),
      defer: this.defer.bind(this, sequence, receipt),
    };
    this.listener.receive(message, data);
  }

  private ack(sequence: number, receipt: Receipt): void {
    receipt.ackedAt = Date.now();
    this.sendAck(sequence, receipt);
  }

  /** Unless it is confirmed, the message counts as unacked, and is acked again when it comes back. */
  private sendAck(sequence: number, receipt: Receipt): void {
    if (this.acksWait) return;
    this.acksUnderWay++;
    this.broker.request(receipt.ackSubject, ACK).then(
      () => {
        this.acksUnderWay--;
        this.lastAckAt = Date.now();
        this.forget(sequence, receipt);
        // The listener's room may depend on how many are unacked.
        this.resume();
      },
      () => this.acksUnderWay--,
    );
  }

  /** Sends no more acks to the present consumer, and waits until its removal can undo none. */
  private async settleAcks(): Promise<void> {
    this.acksWait = true;
    while (this.acksUnderWay > 0 && this.lease.valid()) await sleep(10);
    if (this.broker.clustered && this.lease.valid())
      await sleep(Math.max(0, this.lastAckAt + REPLICATION_MS - Date.now()));
  }

  /** Deletes a finished message whose ack no consumer has taken. */
  private async discard(sequence: number, receipt: Receipt): Promise<void> {
    try {
      const { time } = await this.broker.manager.streams.getMessage(this.stream, { seq: sequence });
      // A stream that was lost and made again has other messages at the same sequences.
      if (time.getTime() === receipt.time) await this.broker.deleteMessage(this.stream, sequence);
    } catch (error) {
      if (!hasCode(error, JetStreamCode.noMessage)) return this.broker.noteFailure(error);
    }
    this.forget(sequence, receipt);
  }

  private forget(sequence: number, receipt: Receipt): void {
    if (this.unacked.get(sequence) === receipt) this.unacked.delete(sequence);
  }

  private defer(sequence: number, receipt: Receipt, until: number): void {
    if (this.naks.push({ receipt, sequence, until }) === 1) {
      setTimeout(() => this.sendNaks(), NAK_BUNCH_MS);
    }
  }

  private sendNaks(): void {
    const now = Date.now();
    for (const { receipt, sequence, until } of this.naks) {
      this.unacked.delete(sequence);
      this.deferred.add(sequence, until);
      this.signal(receipt, `-NAK {"delay":${nanos(Math.max(1, Math.ceil(until - now)))}}`);
    }
    this.naks = [];
    this.resume();
  }

  private showProgress(): void {
    for (const [sequence, receipt] of this.unacked) {
      if (!receipt.ackedAt) this.signal(receipt, '+WPI');
      else if (Date.now() - receipt.ackedAt > UNCONFIRMED_ACK_MS)
        void this.discard(sequence, receipt);
      else this.sendAck(sequence, receipt);
    }
  }

  /** Nothing depends on these arriving: a reconnect brings a new consumer, and every message. */
  private signal(receipt: Receipt, text: string): void {
    if (this.broker.connected) this.broker.connection.publish(receipt.ackSubject, text);
  }

  private async removeOwnConsumer(): Promise<void> {
    if (!this.consumerName) return;
    const name = this.consumerName;
    this.consumerName = undefined;
    await this.broker.manager.consumers
      .delete(this.stream, name)
      .catch(ignoring(JetStreamCode.consumerNotFound));
  }
}
