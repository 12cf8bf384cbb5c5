import { ReplyHead } from './reply-head';

/** No more of one line is kept. */
const LONGEST_LINE = 16 * 1024;
/** For all that is not body, interim replies included. It is above the 300 KB that curl reads. */
const MOST_OVERHEAD = 512 * 1024;
/** What each chunk adds to that, so that a body in tiny chunks is still read to its limit. */
const CHUNK_OVERHEAD = 16;

const LF = 0x0a;
const WHITE_SPACE = Buffer.from(' \t\r\n');
const PROTOCOL = 'HTTP/';
const LOWER_PROTOCOL = PROTOCOL.toLowerCase();
const BLANK = /^\r*\n$/;
// These two also match every start of such a line, so that other text is known at its first byte.
const CHUNK_SIZE = /^(?:[0-9a-f]{1,13}(?:[ \t;\r\n]|$)|\r?\n$|\r$)/i;
const CHUNK_END = /^\r?\n?$/;
const TIDY_CHUNK_SIZE = /^[0-9a-f]+(?:;[ -~]*)?\r\n$/i;

type Stage =
  | 'start'
  | 'status'
  | 'fields'
  | 'body'
  | 'chunk-size'
  | 'chunk'
  | 'chunk-end'
  | 'trailers'
  | 'done';

/**
 * Reads one reply in bounded memory, with the same result however its bytes are split. Only the
 * lack of a status line is a fault. Anything else that is wrong makes the reply untidy, and as
 * much of it is read as can be.
 */
export class ReplyParser {
  /** From the first status line that is not a 1xx. Its headers may still be coming. */
  head: ReplyHead | undefined;
  /** Why there will be no `head`. */
  fault: 'not_http' | 'too_large' | undefined;
  /** Whether any of the reply itself has come. */
  hasBegun = false;
  declaredSize = 0;
  private stage: Stage = 'start';
  private isTidy = true;
  private hasLostFraming = false;
  /** The bytes of the body or chunk that are still to come. */
  private remaining = 0;
  private overheadLeft = MOST_OVERHEAD;
  private line = '';
  private isSkippingLine = false;

  /** On a reused connection, what comes before the status line is a surplus of the last reply. */
  constructor(
    private readonly onBody: (bytes: Buffer) => void,
    private readonly isReused: boolean,
  ) {}

  get isDone(): boolean {
    return this.stage === 'done';
  }

  get isPastHead(): boolean {
    return this.head !== undefined && this.stage !== 'fields';
  }

  /** The reply may be whole already, with nothing to come that would say so. */
  get mayBeWhole(): boolean {
    return this.hasLostFraming || this.stage === 'trailers';
  }

  get leavesConnectionUsable(): boolean {
    return this.isDone && this.isTidy && this.head?.isTidy === true && this.head.keepsAlive;
  }

  add(bytes: Buffer): void {
    for (let at = 0; at < bytes.length;) {
      if (this.stage === 'done') return this.giveUp();
      if (this.stage === 'body' || this.stage === 'chunk') at = this.readBody(bytes, at);
      else if (this.overheadLeft === 0) this.giveUp('too_large');
      else if (this.stage === 'start') at = this.findStart(bytes, at);
      else at = this.readLine(bytes, at);
    }
  }

  /** No more will come. A status needs no line end, but half a header could mislead. */
  end(): void {
    if (this.stage === 'status' && ReplyHead.begin(this.line)) this.takeStatus(this.line);
    if (this.stage !== 'done') this.giveUp();
  }

  private readBody(bytes: Buffer, at: number): number {
    const end = Math.min(bytes.length, at + this.remaining);
    this.remaining -= end - at;
    if (this.remaining === 0) this.stage = this.stage === 'chunk' ? 'chunk-end' : 'done';
    this.onBody(bytes.subarray(at, end));
    return end;
  }

  /** Takes one byte on the way to `HTTP/`, so that another protocol is refused at once. */
  private findStart(bytes: Buffer, at: number): number {
    const byte = bytes[at] as number;
    const next = this.line.length;
    if (byte === PROTOCOL.charCodeAt(next) || byte === LOWER_PROTOCOL.charCodeAt(next)) {
      this.line += String.fromCharCode(byte);
      if (this.line.length === PROTOCOL.length) this.stage = 'status';
    } else if ((this.isReused && !this.hasBegun) || (next === 0 && WHITE_SPACE.includes(byte))) {
      this.isTidy = false;
      this.line = '';
      // It may be the first letter of the real start.
      if (next > 0) return at;
    } else {
      this.giveUp('not_http');
    }
    this.overheadLeft -= 1;
    return at + 1;
  }

  private readLine(bytes: Buffer, at: number): number {
    const room = Math.min(LONGEST_LINE - this.line.length, this.overheadLeft);
    const lineEnd = bytes.indexOf(LF, at) + 1;
    const end = Math.min(lineEnd || bytes.length, at + room);
    this.overheadLeft -= end - at;
    if (this.stage === 'status') this.hasBegun = true;
    if (this.isSkippingLine) {
      this.isSkippingLine = end !== lineEnd;
      return end;
    }
    const line = this.line + bytes.toString('latin1', at, end);
    const isCut = end !== lineEnd && line.length === LONGEST_LINE;
    this.line = '';
    if (this.breaksChunking(line, isCut)) {
      // Most often the body is not in chunks at all.
      this.loseFraming();
      this.onBody(Buffer.from(line, 'latin1'));
    } else if (end === lineEnd || isCut) {
      this.isSkippingLine = isCut;
      this.takeLine(line);
    } else {
      this.line = line;
    }
    return end;
  }

  private breaksChunking(line: string, isCut: boolean): boolean {
    if (this.stage === 'chunk-end') return !CHUNK_END.test(line);
    return this.stage === 'chunk-size' && (isCut || !CHUNK_SIZE.test(line));
  }

  private takeLine(line: string): void {
    if (this.stage === 'status') return this.takeStatus(line);
    const isBlank = BLANK.test(line);
    if (isBlank && line !== '\r\n') this.isTidy = false;
    if (this.stage === 'fields') this.takeField(line, isBlank);
    else if (this.stage === 'chunk-size') this.takeChunkSize(line, isBlank);
    else if (this.stage === 'chunk-end') this.stage = 'chunk-size';
    else if (isBlank) this.stage = 'done';
    else if (!line.endsWith('\r\n')) this.isTidy = false;
  }

  private takeStatus(line: string): void {
    const head = ReplyHead.begin(line);
    if (!head) return this.giveUp('not_http');
    this.stage = 'fields';
    // Hookjet asks for no interim reply, so one that comes is untidy.
    if (head.status < 200) this.isTidy = false;
    else this.head = head;
  }

  private takeField(line: string, isBlank: boolean): void {
    if (!this.head) {
      if (isBlank) this.stage = 'start';
      // Some servers leave out the blank line after an interim status.
      else if (ReplyHead.begin(line)) this.takeStatus(line);
      return;
    }
    if (!isBlank) return this.head.addLine(line);
    const framing = this.head.end();
    if (framing === 'unknown') return this.loseFraming();
    if (typeof framing === 'number') this.declaredSize = framing;
    this.remaining = framing === 'close' ? Infinity : this.declaredSize;
    if (framing === 'chunked') this.stage = 'chunk-size';
    else this.stage = this.remaining === 0 ? 'done' : 'body';
  }

  private takeChunkSize(line: string, isBlank: boolean): void {
    if (!TIDY_CHUNK_SIZE.test(line)) this.isTidy = false;
    if (isBlank) return;
    this.remaining = parseInt(line, 16);
    this.overheadLeft += CHUNK_OVERHEAD;
    this.stage = this.remaining === 0 ? 'trailers' : 'chunk';
  }

  /** All that follows is taken for the body. */
  private loseFraming(): void {
    this.hasLostFraming = true;
    this.remaining = Infinity;
    this.stage = 'body';
  }

  private giveUp(fault?: ReplyParser['fault']): void {
    if (!this.head) this.fault ??= fault;
    this.isTidy = false;
    this.stage = 'done';
  }
}
