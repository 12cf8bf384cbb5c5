import type { FrameParts, WorkspaceUid } from '@hookjet/records';
import type { LogReader } from '../partition-streams';

export interface StoredClaim {
  readonly sequence: number;
  readonly time: number;
  readonly data: Buffer;
}

/** What appending needs of CLAIMS. A read counts against the share of the workspace that it is `by`. */
export interface ClaimStream {
  /** Resolves to its sequence. */
  append(frame: Buffer): Promise<number>;
  /** The claim at this sequence, or else the next. */
  readFrom(sequence: number, by: WorkspaceUid): Promise<StoredClaim | undefined>;
  /** With no claim in it, `first` is past `last`, or both are 0. */
  range(): Promise<{ readonly first: number; readonly last: number }>;
  /** From the first claim on. */
  follow(onNews: () => void): Pick<LogReader, 'take' | 'close'>;
}

/** False if the message id was taken, and so nothing was stored. */
export type Append = (frame: FrameParts, messageId: string | undefined) => Promise<boolean>;

/** What appending needs of EVENTS. */
export interface EventStreams {
  /** Before they are first reached, the number of partitions is only a guess. */
  readonly areReachable: boolean;
  /** The sizes that a message, and all the messages of one round, should keep to. */
  readonly mostBytes: { readonly message: number; readonly round: number };
  readonly idempotencyWindow: number;
  partitionOf(workspace: WorkspaceUid): number;
  /** Undefined if the workspace is within its share of the storage. Rejects if it stays over. */
  waitForShare(workspace: WorkspaceUid): Promise<void> | undefined;
  ifRoom(partition: number, bytes: number, write: () => Promise<void>): Promise<void>;
  /** For messages that are appended all at once. Those that are stored are stored in that order. */
  startRound(partition: number): Append;
  /** The sequence of the message that has this id. If none has, none can be stored under it any more. */
  settle(partition: number, messageId: string): Promise<number | undefined>;
  /** For a sequence that `settle` gave. Undefined if the message has been removed. */
  readSettled(partition: number, sequence: number, by: WorkspaceUid): Promise<Buffer | undefined>;
  read(partition: number, sequence: number, by: WorkspaceUid): Promise<Buffer | undefined>;
}
