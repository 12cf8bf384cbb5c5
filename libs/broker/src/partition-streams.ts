import type { EndpointUid, FrameParts, WorkspaceUid } from '@hookjet/records';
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
  readonly storage: Storage;
  readonly connection: Connection;
}

export interface Connection {
  readonly maxMessageBytes: number;
  /** The size that a message should keep to, so that one write cannot overfill a small store. */
  readonly modestBytes: number;
  /** Returns a function that unsubscribes. */
  onReconnect(listener: () => void): () => void;
}

/** Where a workspace's unfinished work is: not fanned out yet, in its own packs, or in its queues. */
export type BacklogStage = 'events' | 'packs' | 'queues';

/** The workspaces' shares of the broker's storage. */
export interface Storage {
  /** Tells every process how many bytes each workspace has in a stage. It holds for a minute. */
  report(stage: BacklogStage, bytes: ReadonlyMap<WorkspaceUid, number>): void;
  /** False while a workspace's backlog fills the broker, so that it may add no pack. */
  hasRoomForPacks(workspace: WorkspaceUid): boolean;
  /** For an owner that is stopping: what it has yet to queue waits for no workspace's share. */
  waiveShares(): void;
}

export interface StoredMessage {
  readonly stream: string;
  readonly sequence: number;
  readonly data: Buffer;
}

export interface LogMessage extends StoredMessage {
  /** When the broker stored it, by the broker's clock. */
  readonly time: number;
  /** The six digits of that time which follow the milliseconds. */
  readonly nanos?: string;
  /** How many more there were to read after it. */
  readonly pending: number;
}

/**
 * The last message dealt with. Its time tells it from a namesake in a stream that was replaced, or in
 * a copy that is numbered differently. That may be its neighbour, so the time has nanoseconds.
 */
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
  /** Whatever has arrived since the last call. */
  take(): LogMessage[];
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
  /** Only a few messages are expected, which are not worth a consumer. */
  readonly expectsFew?: boolean;
  /** No message that it knows of is larger. Otherwise a read must allow for the largest there can be. */
  readonly largestBytes?: number;
  /** The reader is about to change, and asks for any message that is only being kept to be deferred. */
  handBack?(): void;
}

/** Reads a subject of DISPATCH or QUEUE. It never hands on a message a second time, unless it was deferred. */
export interface WorkReader {
  readonly isOpen: boolean;
  /** Past its workspace's share of consumers, a subject is read without one. */
  readonly hasConsumer: boolean;
  /** It is waiting for room or for its turn, and not for the broker. */
  readonly isHeldBack: boolean;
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
  /** `onNews` is called when there may be something to take, or the reader has caught up. */
  read(after: Cursor | undefined, onNews: () => void): LogReader;
  /** Asks the broker now. It is 0 if the stream is empty. */
  lastSequence(): Promise<number>;
}

export interface HeldStream {
  add(frame: Buffer): Promise<number>;
  get(sequence: number): Promise<StoredMessage | undefined>;
  all(): AsyncIterable<StoredMessage>;
  remove(sequence: number): Promise<void>;
}

/** A pack for FACTS and, if it has anything to send, for DISPATCH. */
export interface PackFrames {
  readonly fact: Buffer;
  readonly work?: FrameParts;
}

/** The subject of DISPATCH for the packs of retries that delivery itself makes. */
export const RETRIES = 'retries';

/** Light workspaces share the subject of `SHARED`, and a heavy one has its own. */
export type PackSubject = WorkspaceUid | typeof RETRIES;

export interface DispatchStream {
  add(pack: PackFrames, workspace: WorkspaceUid): Promise<void>;
  /** False while the stream is full. Its packs may be waiting for their retries to be stored. */
  hasRoomForRetries(): boolean;
  /** Resolves to the pack's sequence. It is no fact. */
  addRetries(pack: Buffer): Promise<number>;
  /** Removes the last owner's consumers. */
  takeOver(): Promise<void>;
  /** Begins with the packs that the last owner left unacked. */
  read(subject: PackSubject, listener: WorkListener): WorkReader;
  /** How many packs each subject has that is not empty, but for `RETRIES`. */
  sizes(): Promise<Map<WorkspaceUid, number>>;
  /** The first sequence beyond `after` that is, or may yet be, a shared pack's. */
  nextShared(after: number): Promise<number>;
  /** Tells of each pack on a workspace's own subject, unless word is lost. Returns how to unsubscribe. */
  onOwnPack(listener: (workspace: WorkspaceUid) => void): () => void;
}

export interface QueueAddress {
  readonly workspace: WorkspaceUid;
  readonly endpoint: EndpointUid;
}

export interface QueueSize extends QueueAddress {
  readonly messages: number;
  /** The broker counts bytes only for the whole partition. */
  readonly atMostBytes: number;
  readonly partitionBytes: number;
  /** The partition's newest message. */
  readonly lastSequence: number;
}

export type QueuedMessage = Pick<StoredMessage, 'sequence' | 'data'>;

export interface QueueStream {
  /**
   * Waits for the workspace's turn and for room, and resolves to the message's sequence. The parts
   * are joined only then, so a body that many waiting writes share is in memory once.
   */
  add(address: QueueAddress, parts: FrameParts): Promise<number>;
  /** Likewise for a message that takes the place of one that is about to go, so it needs no room. */
  replace(address: QueueAddress, parts: FrameParts): Promise<number>;
  /** In place of an ack, for a message that has no reader. One that is gone already is no fault. */
  remove(address: QueueAddress, sequence: number): Promise<void>;
  read(address: QueueAddress, listener: WorkListener): WorkReader;
  /** Removes the last owner's consumers, and resolves to what it left. */
  takeOver(): Promise<QueueSize[]>;
  /** Of each queue that is not empty. It rejects in an outage. */
  sizes(): Promise<QueueSize[]>;
  messageAfter(address: QueueAddress, sequence: number): Promise<QueuedMessage | undefined>;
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
