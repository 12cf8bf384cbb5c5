/** One event of a file, as it was written. */
export interface Entry {
  line: number;
  bytes: Buffer;
}

const [LF, CR, SPACE, QUOTE, COMMA, BACKSLASH] = Buffer.from('\n\r ",\\');
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('[]{}');
/** Joining files leaves a byte-order mark before each one's first event. */
const BYTE_ORDER_MARK = Buffer.from('\ufeff');

/**
 * Finds where each event starts and ends in a stream of bytes, without reading any value. With
 * `byLine` each line is one, so that a broken line spoils no other; otherwise brackets decide.
 */
export class Splitter {
  private line = 1;
  private previous = 0;
  private openLists = 0;
  private entry: { line: number; parts: Buffer[] } | undefined;
  private depth = 0;
  private inString = false;
  private escaped = false;

  constructor(
    private readonly byLine: boolean,
    /** Objects around the list, as in `{"events": [...]}`, whose start the caller has skipped. */
    private wrappers = 0,
  ) {}

  /** The entries that end in this chunk. */
  push(chunk: Buffer): Entry[] {
    const entries: Entry[] = [];
    let start = 0;
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at] as number;
      if (!this.entry && !this.skips(byte)) {
        this.entry = { line: this.line, parts: [] };
        start = at;
      }
      if (this.entry && this.ends(byte)) {
        const end = byte === LF || byte === CR || byte === COMMA ? at : at + 1;
        entries.push(...this.finish(chunk.subarray(start, end)));
      }
      if (byte === CR || (byte === LF && this.previous !== CR)) this.line++;
      this.previous = byte;
    }
    this.entry?.parts.push(chunk.subarray(start));
    return entries;
  }

  /** What is left at the end. A list that never closes was cut short, and is reported as broken. */
  end(): Entry[] {
    if (this.entry || this.openLists === 0) return this.finish(Buffer.alloc(0));
    return [{ line: this.line, bytes: Buffer.from('[') }];
  }

  private skips(byte: number): boolean {
    if (byte <= (SPACE as number) || BYTE_ORDER_MARK.includes(byte)) return true;
    if (this.byLine) return false;
    if (byte === OPEN_LIST && this.openLists === 0) this.openLists++;
    else if (byte === CLOSE_LIST && this.openLists > 0) this.openLists--;
    else if (byte === CLOSE_OBJECT && this.openLists === 0 && this.wrappers > 0) this.wrappers--;
    else return byte === COMMA;
    return true;
  }

  private ends(byte: number): boolean {
    if (byte === LF || byte === CR) {
      // No JSON string spans lines, so a stray quote spoils only its own.
      this.inString = this.escaped = false;
      return this.byLine || this.depth === 0;
    }
    if (this.byLine) return false;
    if (this.inString) {
      this.inString = this.escaped || byte !== QUOTE;
      this.escaped = !this.escaped && byte === BACKSLASH;
    } else if (byte === QUOTE) this.inString = true;
    else if (byte === OPEN_OBJECT || byte === OPEN_LIST) this.depth++;
    else if (byte === CLOSE_OBJECT || byte === CLOSE_LIST) return --this.depth <= 0;
    else return byte === COMMA && this.depth === 0;
    return false;
  }

  private finish(last: Buffer): Entry[] {
    if (!this.entry) return [];
    const { line, parts } = this.entry;
    this.entry = undefined;
    this.depth = 0;
    return [{ line, bytes: parts.length > 0 ? Buffer.concat([...parts, last]) : last }];
  }
}
