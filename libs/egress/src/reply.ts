import type { ExchangeRules } from '@hookjet/profiles';
import type { BodyReader } from './excerpt';
import type { Outcome } from './outcome';

/** An answer as far as it has come. Its status decides, however its body ends. */
export class Reply {
  private readonly retryAfter: string | undefined;
  private readonly declaredSize: number;
  private readonly kept: Buffer[] = [];
  private size = 0;

  constructor(
    private readonly status: number,
    rawHeaders: readonly Buffer[],
    private readonly rules: ExchangeRules['reply'],
    private readonly reader: BodyReader,
  ) {
    this.retryAfter = status < 300 ? undefined : headerOf(rawHeaders, 'retry-after');
    this.declaredSize = rules.failWhenLarger ? Number(headerOf(rawHeaders, 'content-length')) : 0;
  }

  get isTooLarge(): boolean {
    return this.size > this.rules.maxBytes || this.declaredSize > this.rules.maxBytes;
  }

  add(chunk: Buffer): void {
    if (this.size < this.reader.bytes) this.kept.push(chunk);
    this.size += chunk.length;
  }

  outcome(): Outcome {
    const { status, size, reader, rules, retryAfter } = this;
    const excerpt =
      size === 0 ? undefined : reader.read(Buffer.concat(this.kept, Math.min(size, reader.bytes)));
    if (status >= 300) return { errorCode: `http_${status}`, status, excerpt, retryAfter };
    if (rules.failWhenLarger && this.isTooLarge) {
      const errorDetail = `the answer is larger than ${rules.maxBytes} bytes`;
      return { errorCode: 'response_too_large', errorDetail, status, excerpt };
    }
    return { status, excerpt };
  }
}

function headerOf(rawHeaders: readonly Buffer[], name: string): string | undefined {
  for (let index = 0; index < rawHeaders.length; index += 2) {
    const key = rawHeaders[index];
    if (key?.length === name.length && key.toString('latin1').toLowerCase() === name) {
      return rawHeaders[index + 1]?.toString('latin1').trim();
    }
  }
  return undefined;
}
