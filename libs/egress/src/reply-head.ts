/** How the end of a body is known: by its length, by chunks, by the close, or not at all. */
export type Framing = number | 'chunked' | 'close' | 'unknown';

const STATUS_LINE = /^HTTP\/(\d(?:\.\d)?)[ \t]+([1-9]\d\d)(?!\d)/i;
const TIDY_STATUS_LINE = /^HTTP\/1\.[01] \d{3}(?: [\t -~\x80-\xff]*)?\r\n$/;
const TIDY_FIELD = /^[\w!#$%&'*+.^`|~-]+:[\t -~\x80-\xff]*\r\n$/;
const WANTED_FIELD =
  /^(content-length|transfer-encoding|connection|keep-alive|retry-after)[ \t]*:/i;
const LENGTH = /^\d{1,15}$/;
/** Repeats and folded lines could make a value of any length. */
const LONGEST_VALUE = 1024;

/** A status, and the few headers that Hookjet uses. Whatever else is in a head cannot spoil it. */
export class ReplyHead {
  /** Whether it keeps to HTTP/1.1's grammar, so that both sides agree on where the reply ends. */
  isTidy: boolean;
  private readonly fields = new Map<string, string>();
  /** The field that a folded line would continue, if it is one that is kept. */
  private lastName: string | undefined;

  private constructor(
    readonly status: number,
    private readonly version: string,
    line: string,
  ) {
    this.isTidy = TIDY_STATUS_LINE.test(line);
  }

  /** Nothing if it is no status line. Lines come with their line ends, in Latin-1. */
  static begin(line: string): ReplyHead | undefined {
    const [, version, status] = STATUS_LINE.exec(line) ?? [];
    return version === undefined ? undefined : new ReplyHead(Number(status), version, line);
  }

  get retryAfter(): string | undefined {
    return this.fields.get('retry-after');
  }

  get keepsAlive(): boolean {
    const connection = this.fields.get('connection') ?? '';
    if (/close/i.test(connection)) return false;
    return this.version === '1.1' || /keep-alive/i.test(connection);
  }

  /** The milliseconds for which the receiver says that it keeps an idle connection. */
  get keepAliveTime(): number | undefined {
    const seconds = /timeout=(\d+)/i.exec(this.fields.get('keep-alive') ?? '')?.[1];
    return seconds === undefined ? undefined : Number(seconds) * 1000;
  }

  addLine(line: string): void {
    if (!TIDY_FIELD.test(line)) this.isTidy = false;
    if (line[0] === ' ' || line[0] === '\t') {
      if (this.lastName) this.append(this.lastName, ' ', line);
      return;
    }
    const wanted = WANTED_FIELD.exec(line);
    const name = wanted?.[1]?.toLowerCase();
    // A date holds a comma, so this one is no list, and the first counts.
    const isRepeat = name === 'retry-after' && this.fields.has(name);
    this.lastName = isRepeat ? undefined : name;
    if (wanted && this.lastName) this.append(this.lastName, ',', line.slice(wanted[0].length));
  }

  /** Called at the blank line. A head that is at odds with itself about its body is untidy. */
  end(): Framing {
    const length = this.fields.get('content-length');
    const coding = this.fields.get('transfer-encoding');
    if (this.status === 204 || this.status === 304) {
      if (coding !== undefined || (length ?? '0') !== '0') this.isTidy = false;
      return 0;
    }
    if (coding !== undefined) {
      if (length !== undefined || coding.toLowerCase() !== 'chunked') this.isTidy = false;
      if (/chunked/i.test(coding)) return 'chunked';
    }
    if (length === undefined) return 'close';
    if (LENGTH.test(length)) return Number(length);
    this.isTidy = false;
    const [first = '', ...repeats] = length.split(',').map((each) => each.trim());
    return LENGTH.test(first) && repeats.every((each) => each === first)
      ? Number(first)
      : 'unknown';
  }

  private append(name: string, separator: string, text: string): void {
    const before = this.fields.get(name);
    const value = before ? before + separator + text.trim() : text.trim();
    this.fields.set(name, value.slice(0, LONGEST_VALUE));
  }
}
