import { type Cursor, cursorAt, type LogMessage } from '@hookjet/broker';
import type { Origin } from './backlog';

/** The bytes of the messages that are in memory, each counted once however many backlogs hold it. */
export interface Held {
  bytes: number;
}

export class MessageOrigin implements Origin {
  readonly sequence: number;
  readonly time: number;
  readonly bytes: number;
  private holders = 0;
  private readonly before?: Pick<LogMessage, 'sequence' | 'time' | 'nanos'>;

  constructor(
    { sequence, time, data }: LogMessage,
    before: LogMessage | undefined,
    private readonly beforeBatch: Cursor | undefined,
    private readonly held: Held,
  ) {
    this.sequence = sequence;
    this.time = time;
    this.bytes = data.length;
    this.before = before && { sequence: before.sequence, time: before.time, nanos: before.nanos };
  }

  get after(): Cursor | undefined {
    return this.before ? cursorAt(this.before) : this.beforeBatch;
  }

  hold(): void {
    if (this.holders++ === 0) this.held.bytes += this.bytes;
  }

  letGo(): void {
    if (--this.holders === 0) this.held.bytes -= this.bytes;
  }
}
