import type { EndpointUid, WorkspaceUid } from '@hookjet/records';
import type { Lease } from './lease';

/**
 * The streams, as fan-out and delivery see them. `NatsStreams` is the real thing, the simulation
 * has a fake, and `the-fake-streams-behave-like-nats.spec.ts` runs the same tests on both.
 */
export interface Streams {
  /** Writes through the result wait out any outage, and reject only once `lease` has ended. */
  of(partition: number, lease: Lease): PartitionStreams;
  partitionOf(workspace: WorkspaceUid): number;
}

export interface PartitionStreams {
  readonly events: EventStream;
  readonly held: HeldStream;
  readonly dispatch: DispatchStream;
  readonly queues: QueueStream;
  readonly facts: FactStream;
  readonly setAside: SetAsideStream;
  readonly state: State;
  readonly connection: Connection;
}

export interface Connection {
  readonly maxMessageBytes: number;
  /** The size that a message should keep to, so that one write cannot overfill a small store. */
  readonly modestBytes: number;
  /** Returns a function that unsubscribes. */
  onReconnect(listener: () => void): () => void;
}

export interface StoredMessage {
  readonly stream: string;
  readonly sequence: number;
  readonly data: Buffer;
}

export interface LogMessage extends StoredMessage {
  /** When the broker stored it, by the broker's clock. */
  readonly time: number;
  /** How many more there were to read after it. */
  readonly pending: number;
}

/** The last message dealt with. Its time tells it from a namesake in a stream that was replaced. */
export interface Cursor {
  readonly sequence: number;
  readonly time: string;
}

/** Reads an append-only stream in order. */
export interface LogReader {
  /** The broker had nothing more when it was last heard from, which may be a while ago. */
  readonly caughtUp: boolean;
  /** Whether enough has arrived to make a large batch. */
  readonly isFarBehind: boolean;
  /** Whatever has arrived, as soon as there is any. Empty after `timeoutMs`, or once closed. */
  next(timeoutMs?: number): Promise<LogMessage[]>;
  close(): Promise<void>;
}

/** A message of DISPATCH or QUEUE. It stays in its stream until it is acked. */
export interface WorkMessage {
  readonly stream: string;
  readonly sequence: number;
  readonly time: number;
  readonly bytes: number;
  ack(): void;
  /** Hands it back to the broker, to be read again at about `until`, though perhaps sooner. */
  defer(until: number): void;
}

export interface WorkListener {
  receive(message: WorkMessage, data: Buffer): void;
  /** How many more messages there is room for. */
  room(): number;
}

/** Reads DISPATCH or one queue. It never hands on a message a second time, unless it was deferred. */
export interface WorkReader {
  readonly isOpen: boolean;
  /** Whether the broker may have messages that it has not sent even once. */
  readonly hasUnread: boolean;
  /** Handed on, and not yet known to be acked or deferred. */
  readonly unackedCount: number;
  readonly deferredCount: number;
  /** Infinite if none is deferred. */
  readonly earliestDeferred: number;
  /** Call when there may be room again. */
  resume(): void;
  /** Starts again from the first message, deferred ones included. */
  reopen(): void;
  /** Takes no more messages. Those that were handed on can still be acked. */
  stopReading(): Promise<void>;
  /** Resolves once its acks are safe. What is unacked stays for the next reader. */
  close(): Promise<void>;
}

export interface EventStream {
  readonly name: string;
  read(after: Cursor | undefined): LogReader;
  /** Asks the broker now. It is 0 if the stream is empty. */
  lastSequence(): Promise<number>;
}

export interface HeldStream {
  add(frame: Buffer): Promise<number>;
  get(sequence: number): Promise<StoredMessage | undefined>;
  all(): AsyncIterable<StoredMessage>;
  remove(sequence: number): Promise<void>;
}

export interface DispatchStream {
  /** Stores a pack in FACTS and, if it has anything to send, in DISPATCH. */
  add(frame: Buffer, hasWork: boolean): Promise<void>;
  /** Begins with the packs that the last owner left unacked. */
  read(listener: WorkListener): Promise<WorkReader>;
}

export interface QueueAddress {
  readonly workspace: WorkspaceUid;
  readonly endpoint: EndpointUid;
}

export interface QueueSize extends QueueAddress {
  readonly messages: number;
  /** The broker counts bytes only for the whole partition. */
  readonly atMostBytes: number;
  /** The partition's newest message. */
  readonly lastSequence: number;
}

export interface QueueStream {
  /** Waits until the broker has room, and resolves to the message's sequence. */
  add(address: QueueAddress, frame: Buffer): Promise<number>;
  /** Likewise for a message that takes the place of one that is about to go, so it needs no room. */
  replace(address: QueueAddress, frame: Buffer): Promise<number>;
  /** In place of an ack, for a message that has no reader. One that is gone already is no fault. */
  remove(address: QueueAddress, sequence: number): Promise<void>;
  read(address: QueueAddress, listener: WorkListener): WorkReader;
  /** Removes the last owner's consumers, and resolves to what it left. */
  takeOver(): Promise<QueueSize[]>;
  /** Of each queue that is not empty. It rejects in an outage. */
  sizes(): Promise<QueueSize[]>;
  sizeAfter(
    address: QueueAddress,
    sequence: number,
  ): Promise<{ sequence: number; bytes: number } | undefined>;
}

export interface FactStream {
  /** It outlasts the lease, since what has happened belongs in the log whoever owns the partition. */
  add(frame: Buffer): Promise<void>;
}

export interface SetAsideStream {
  add(message: StoredMessage, error: unknown): Promise<void>;
}

/** What a partition's owner hands to the next. */
export interface State {
  /** Names and keys become part of a subject, so they are our own and never a user's text. */
  table<Value extends object>(name: string): StateTable<Value>;
}

/** The latest value for each key. A key's writes are stored in the order that they were made. */
export interface StateTable<Value> {
  /** A value that cannot be read is reported and left out. */
  load(): Promise<Map<string, Value>>;
  /** It rejects in an outage, and for a value that cannot be read. */
  get(key: string): Promise<Value | undefined>;
  put(key: string, value: Value): Promise<void>;
  delete(key: string): Promise<void>;
}
