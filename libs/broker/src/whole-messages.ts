import type { OnReadOpts } from 'node:net';

const READ_BYTES = 64 * 1024;
/** No server takes a larger message, so a line that names more is left for the client to refuse. */
const MOST_BYTES = 128 * 1024 * 1024;
const LF = 0x0a;
const MESSAGE_LINE = /^H?MSG .* (\d+)\r$/;
const CRLF_BYTES = 2;

/** Where the protocol's line at `start` ends, with its payload. Undefined until the line is whole. */
function endOfOperation(bytes: Buffer, start: number): number | undefined {
  const lineEnd = bytes.indexOf(LF, start);
  if (lineEnd < 0) return undefined;
  const size = Number(MESSAGE_LINE.exec(bytes.toString('latin1', start, lineEnd))?.[1]);
  return lineEnd + 1 + (size <= MOST_BYTES ? size + CRLF_BYTES : 0);
}

/**
 * Reads a NATS connection so that no message is cut in two. The client would copy such a message
 * several times, into a buffer that it keeps doubling. Here the system reads it into its place.
 */
export class WholeMessages implements OnReadOpts {
  private readonly reused = Buffer.allocUnsafeSlow(READ_BYTES);
  /** `reused`, or the buffer of one message that has begun to come. */
  private target = this.reused;
  private filled = 0;

  constructor(private readonly handOn: (operations: Buffer) => void) {}

  readonly buffer = (): Buffer => this.target.subarray(this.filled);

  readonly callback = (count: number): boolean => {
    this.filled += count;
    if (this.target === this.reused) {
      this.sortOut(this.reused.subarray(0, this.filled));
    } else if (this.filled === this.target.length) {
      this.handOn(this.target);
      this.target = this.reused;
      this.filled = 0;
    }
    return true;
  };

  private sortOut(bytes: Buffer): void {
    let whole = 0;
    let end = endOfOperation(bytes, 0);
    for (; end !== undefined && end <= bytes.length; end = endOfOperation(bytes, end)) whole = end;
    // A line that fills the buffer is no message's, and can go on in pieces.
    if (whole === 0 && end === undefined && bytes.length === READ_BYTES) whole = READ_BYTES;
    if (whole > 0) this.handOn(Buffer.from(bytes.subarray(0, whole)));
    if (end !== undefined) this.target = Buffer.allocUnsafeSlow(end - whole);
    this.filled = bytes.copy(this.target, 0, whole);
  }
}
