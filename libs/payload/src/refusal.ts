import type { Fault } from '@hookjet/profiles';

export type RefusalCode = 'MALFORMED_JSON' | 'PAYLOAD_TOO_LARGE' | 'VALIDATION_ERROR';

/** What a refused event called itself, as far as that could be read. */
export interface EventNames {
  readonly workspace?: string;
  readonly type?: string;
  readonly id?: string;
  readonly reference?: string;
}

/** Why an event or a batch cannot be taken. It is a value, so a batch of them costs no stack traces. */
export class Refusal<Code extends string = RefusalCode> {
  constructor(
    readonly code: Code,
    readonly detail: string,
    readonly errors?: readonly Fault[],
    /** Only where the event could not be read, so that no draft says it. */
    readonly names?: EventNames,
  ) {}

  naming(names: EventNames): Refusal<Code> {
    return new Refusal(this.code, this.detail, this.errors, names);
  }
}

/** Keeps an answer short when each of thousands of recipients has the same fault. */
export const MAX_FAULTS = 20;
const MAX_QUOTED = 100;

export function invalid(faults: readonly Fault[]): Refusal {
  const errors = faults.slice(0, MAX_FAULTS);
  const detail = errors.map(({ location, message }) => `${location}: ${message}`).join('; ');
  return new Refusal('VALIDATION_ERROR', detail, errors);
}

export function tooLarge(what: 'event' | 'batch' | 'message', limit: number): Refusal {
  return new Refusal('PAYLOAD_TOO_LARGE', `The ${what} is over the size limit of ${limit} bytes`);
}

export function tooManyRecipients(location: string, limit: number): Refusal {
  return invalid([{ location, message: `is over the limit of ${limit} recipients` }]);
}

/** A producer's name for something, cut to a length that can be repeated in an answer and a log. */
export function shortened(name: string): string {
  return name.length > MAX_QUOTED ? `${name.slice(0, MAX_QUOTED)}…` : name;
}
