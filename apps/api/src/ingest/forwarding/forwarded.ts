import type { ProducerMessage } from '@hookjet/storage';
import type { Offer } from '../acceptor';
import type { Subject } from '../grounds';
import { isRefused, type Refused, type Result, retryAfterOf } from '../result';

/** One message on its way in. It is undecided until it has a result. */
export class Forwarded<Message extends ProducerMessage = ProducerMessage> {
  subject: Subject;
  result?: Result;
  /** It is refused for good, and there is a whole copy of it among the refusals. */
  isKept = false;

  constructor(readonly message: Message) {}

  /** For a 429 or a 503. */
  get wait(): Refused | undefined {
    const { result } = this;
    return isRefused(result) && retryAfterOf(result) > 0 ? result : undefined;
  }

  /** Its sender may let go of it. */
  get isSettled(): boolean {
    return this.isKept || (this.result !== undefined && !isRefused(this.result));
  }

  /** The workspace whose later messages must wait behind this one, if any must. */
  get holdsUp(): string | undefined {
    return this.wait && !isRefused(this.subject) ? this.subject?.workspace : undefined;
  }
}

/** One that its workspace takes, with the id and the time that each try gives it alike. */
export interface Candidate extends Offer {
  readonly forwarded: Forwarded;
  readonly type: string;
  readonly occurredAt: number;
}

export const undecided = (candidates: readonly Candidate[]): Candidate[] =>
  candidates.filter(({ forwarded }) => forwarded.result === undefined);

export function decide(candidates: readonly Candidate[], result: Result): void {
  for (const { forwarded } of undecided(candidates)) forwarded.result = result;
}
