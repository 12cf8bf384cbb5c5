import fastq, { type queueAsPromised } from 'fastq';

/**
 * A server flushes a stream's writes to disk one by one. This many are answered within a request's
 * timeout at 17 ms each, and are enough to keep a distant cluster busy.
 */
export const WRITES_AT_ONCE = 256;

type Write = () => Promise<number>;

/**
 * Has a burst of writes wait here, where no timeout runs. At a slow server they would time out, and
 * their repeats would lengthen the line that made them late.
 */
export class WriteTurns {
  private readonly lines = new Map<string, queueAsPromised<Write, number>>();

  take(stream: string, place: 'first' | 'last', write: Write): Promise<number> {
    let line = this.lines.get(stream);
    if (!line) this.lines.set(stream, (line = fastq.promise((next) => next(), WRITES_AT_ONCE)));
    return place === 'first' ? line.unshift(write) : line.push(write);
  }
}
