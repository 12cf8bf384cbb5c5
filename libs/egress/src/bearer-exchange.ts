import type { AccessTokens, AskedGrant } from './access-tokens';
import { type Exchange, type Failure, failure, INTERRUPTED, type Outcome } from './outcome';

const NO_TOKEN = failure('connection_timeout', 'token request: no answer came in time');

/** Gets a token and sends; on a 401, once more with a new token. One deadline covers it all. */
export class BearerExchange implements Exchange {
  readonly outcome: Promise<Outcome>;
  private readonly deadline: number;
  private stop: (() => void) | undefined;
  private interrupted = false;

  constructor(
    private readonly tokens: AccessTokens,
    private readonly grant: AskedGrant,
    private readonly timeout: number,
    private readonly send: (token: string, timeLeft: number) => Exchange,
  ) {
    this.deadline = performance.now() + timeout;
    this.outcome = this.sendOnce().then((first) =>
      first.status === 401 && !this.interrupted && this.timeLeft() > 0 ? this.sendOnce() : first,
    );
  }

  interrupt(): void {
    this.interrupted = true;
    this.stop?.();
  }

  private async sendOnce(): Promise<Outcome> {
    const token = await this.token();
    if (typeof token !== 'string') return token;
    if (this.interrupted) return INTERRUPTED;
    const exchange = this.send(token, this.timeLeft());
    this.stop = () => exchange.interrupt();
    const outcome = await exchange.outcome;
    if (outcome.status === 401) this.tokens.discard(this.grant, token);
    return outcome;
  }

  /** Others may be waiting for the same token, so giving up leaves its request running. */
  private token(): Promise<string | Failure> {
    let timer: NodeJS.Timeout;
    return new Promise<string | Failure>((resolve) => {
      timer = setTimeout(() => resolve(NO_TOKEN), this.timeLeft());
      this.stop = () => resolve(INTERRUPTED);
      void this.tokens.get(this.grant, this.timeout).then(resolve);
    }).finally(() => clearTimeout(timer));
  }

  private timeLeft(): number {
    return Math.max(0, Math.ceil(this.deadline - performance.now()));
  }
}
