import type { FastifyRequest } from 'fastify';
import { isObject } from './fields';
import type { FieldFault } from './problem';

/** The parts of a request that a route reads. The fields inside them are the input pipe's to check. */
export interface Taken {
  readonly query?: boolean;
  readonly body?: boolean;
  readonly ifMatch?: boolean;
}

export const READING_METHODS = ['GET', 'HEAD'];

/** Whoever sends one of these counts on it to hold the change back. */
const PRECONDITIONS = ['If-Match', 'If-None-Match', 'If-Unmodified-Since'];

const faults = (names: string[], message: string): FieldFault[] =>
  names.map((location) => ({ location, message }));

function inBody(body: unknown): FieldFault[] {
  // Many clients cannot leave a body out, and send `{}` or `null` for none.
  if (body === undefined || body === null) return [];
  return isObject(body)
    ? faults(Object.keys(body), 'is not a known field: this route takes no body')
    : faults(['body'], 'is not taken by this route');
}

/** What a request carries that its route would not look at. */
export function untakenInput(request: FastifyRequest, taken: Taken): FieldFault[] {
  const { method, headers, query, body } = request;
  const preconditions = (READING_METHODS.includes(method) ? [] : PRECONDITIONS).filter(
    (name) => name.toLowerCase() in headers && !(taken.ifMatch && name === 'If-Match'),
  );
  const parameters = taken.query ? [] : Object.keys(query as object);
  return [
    ...faults(parameters, 'is not a known parameter: this route takes none in its query'),
    ...(taken.body ? [] : inBody(body)),
    ...faults(preconditions, 'is not supported by this route'),
  ];
}
