import { type Position, standInOf } from '@hookjet/records';
import type { Broker } from './broker';
import type { Message } from './consumer';
import { type Following, followStream } from './follow-stream';
import type { HistoryReach } from './history-reach';

export interface HistoryMessage extends Message {
  /** When it was first stored, if this stands in for a message that was scrubbed. */
  readonly storedAt?: number;
}

/** The sequences that a reader has passed and found empty. */
class Gaps {
  private readonly runs: [after: number, before: number][] = [];

  constructor(private last: number) {}

  pass(sequence: number): void {
    if (sequence > this.last + 1) this.runs.push([this.last, sequence]);
    this.last = Math.max(this.last, sequence);
  }

  has(sequence: number): boolean {
    for (let [low, high] = [0, this.runs.length - 1]; low <= high;) {
      const middle = (low + high) >> 1;
      const [after = 0, before = 0] = this.runs[middle] ?? [];
      if (sequence <= after) high = middle - 1;
      else if (sequence >= before) low = middle + 1;
      else return true;
    }
    return false;
  }
}

/**
 * EVENTS or FACTS as the log reads it. A stand-in counts only for a reader that missed its original,
 * and only until that would have been trimmed: a pack that outlived its results would be sent again.
 */
export async function* followHistory(
  { broker, reach }: { broker: Broker; reach: HistoryReach },
  name: string,
  following: Following,
): AsyncGenerator<HistoryMessage[]> {
  const gaps = new Gaps(following.after?.sequence ?? 0);
  const readTrimmed = async (): Promise<Position> => ({
    sequence: (await broker.stateOf(name)).first_seq - 1,
    time: await reach.trimmedThrough(),
  });
  for await (const slice of followStream(broker, name, following)) {
    const messages: HistoryMessage[] = slice;
    let trimmed: Position | undefined;
    for (const [at, message] of slice.entries()) {
      gaps.pass(message.sequence);
      const standIn = standInOf(message.data);
      if (!standIn || !gaps.has(standIn.origin.sequence)) continue;
      const { origin, record } = standIn;
      trimmed ??= await readTrimmed();
      if (origin.sequence <= trimmed.sequence && origin.time <= trimmed.time) continue;
      messages[at] = { ...message, data: record, storedAt: origin.time };
    }
    yield messages;
  }
}
