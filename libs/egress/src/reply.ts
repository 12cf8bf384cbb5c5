import type { ExchangeRules } from '@hookjet/profiles';
import type { BodyReader } from './excerpt';
import { failure, type Outcome } from './outcome';
import { ReplyParser } from './reply-parser';

const FAULTS = {
  not_http: failure('destination_unreachable', 'the answer is not HTTP'),
  too_large: failure('destination_unreachable', 'too much came before a status'),
};

/** An answer as far as it has come. Its status decides, however its headers or its body end. */
export class Reply {
  readonly parser: ReplyParser;
  /** A copy, since each small piece of a body would hold on to all that was read with it. */
  private kept: Buffer | undefined;
  private size = 0;

  constructor(
    private readonly rules: ExchangeRules['reply'],
    private readonly reader: BodyReader,
    isOnReusedConnection: boolean,
  ) {
    this.parser = new ReplyParser((bytes) => this.keep(bytes), isOnReusedConnection);
  }

  get isSuccess(): boolean {
    return (this.parser.head?.status ?? Infinity) < 300;
  }

  get isTooLarge(): boolean {
    const { maxBytes, failWhenLarger } = this.rules;
    return this.size > maxBytes || (failWhenLarger && this.parser.declaredSize > maxBytes);
  }

  /** Whether all that the profile waits for has come. A failure's headers may say when to retry. */
  get isEnough(): boolean {
    const { waitForBody, failWhenLarger } = this.rules;
    return !waitForBody && (this.parser.isPastHead || (this.isSuccess && !failWhenLarger));
  }

  /** Nothing while it is not known whether a status will come. */
  outcome(): Outcome | undefined {
    const { kept, size, reader, rules } = this;
    const { head, fault } = this.parser;
    if (!head) return fault && FAULTS[fault];
    const { status, retryAfter } = head;
    const excerpt = size === 0 ? undefined : kept && reader.read(kept.subarray(0, size));
    if (status >= 300) return { errorCode: `http_${status}`, status, excerpt, retryAfter };
    if (rules.failWhenLarger && this.isTooLarge) {
      const errorDetail = `the answer is larger than ${rules.maxBytes} bytes`;
      return { errorCode: 'response_too_large', errorDetail, status, excerpt };
    }
    return { status, excerpt };
  }

  private keep(bytes: Buffer): void {
    if (this.size < this.reader.bytes) {
      bytes.copy((this.kept ??= Buffer.allocUnsafe(this.reader.bytes)), this.size);
    }
    this.size += bytes.length;
  }
}
