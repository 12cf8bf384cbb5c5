import { Outage } from '@hookjet/errors';

export interface FieldFault {
  /** The path of the field, such as `oauth.token_url` or `workspaces[2].id`. */
  readonly location: string;
  readonly message: string;
  /** Which half of a header is wrong. */
  readonly part?: 'name' | 'value';
}

export function pathTo(parent: string, key: string): string {
  if (/^\d+$/.test(key)) return `${parent}[${key}]`;
  return parent ? `${parent}.${key}` : key;
}

export interface ProblemExtras {
  readonly errors?: readonly FieldFault[];
  readonly headers?: Readonly<Record<string, string>>;
  /** Further members of the answer, such as the limit that was passed. */
  readonly facts?: Readonly<Record<string, unknown>>;
}

export const MAX_FAULTS = 100;
const FAULTS_IN_DETAIL = 3;
/** A location may be a name that the caller made up, and the detail is logged. */
const MAX_LOCATION_IN_DETAIL = 300;

/** A refusal. `code` is stable; `detail` is a sentence for a person, and is logged. */
export class Problem extends Error {
  readonly errors?: readonly FieldFault[];
  readonly headers: Readonly<Record<string, string>>;
  readonly facts: Readonly<Record<string, unknown>>;

  constructor(
    readonly status: number,
    readonly code: string,
    readonly detail: string,
    { errors, headers = {}, facts = {} }: ProblemExtras = {},
  ) {
    super(detail);
    this.errors = errors;
    this.headers = headers;
    this.facts = facts;
  }

  static invalid(
    errors: readonly FieldFault[],
    code = 'VALIDATION_ERROR',
    facts?: ProblemExtras['facts'],
  ): Problem {
    const named = errors
      .slice(0, FAULTS_IN_DETAIL)
      .map((fault) => `${fault.location.slice(0, MAX_LOCATION_IN_DETAIL)}: ${fault.message}`);
    if (errors.length > named.length) named.push(`and ${errors.length - named.length} more`);
    return new Problem(422, code, named.join('; '), { errors: errors.slice(0, MAX_FAULTS), facts });
  }

  static field(
    location: string,
    message: string,
    code?: string,
    facts?: ProblemExtras['facts'],
  ): Problem {
    return Problem.invalid([{ location, message }], code, facts);
  }

  /** `Problem.notFound('endpoint')` has the code `ENDPOINT_NOT_FOUND`. */
  static notFound(thing: string): Problem {
    const code = `${thing.toUpperCase().replaceAll(' ', '_')}_NOT_FOUND`;
    return new Problem(404, code, `There is no such ${thing}`);
  }

  static unauthorized(
    detail: string,
    code = 'UNAUTHORIZED',
    facts?: ProblemExtras['facts'],
  ): Problem {
    return new Problem(401, code, detail, { headers: { 'www-authenticate': 'Bearer' }, facts });
  }

  static unavailable(code: string, detail: string): Problem {
    const problem = new Problem(503, code, detail, { headers: { 'retry-after': '2' } });
    return Object.assign(problem, { cause: new Outage(detail) });
  }
}
