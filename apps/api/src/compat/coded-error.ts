import type { Problem } from '../http';
import { type FieldNames, translateFaults } from './translate-input';

export interface CodedError {
  readonly code: string;
  readonly message: string;
  readonly details?: readonly { readonly field: string; readonly message: string }[];
}

/** The usual error of a JSON API, for providers that publish no shape of their own. */
export function codedError(problem: Problem, names: FieldNames): CodedError {
  const { status, code, detail, errors } = translateFaults(problem, names);
  return {
    code: status === 422 ? 'VALIDATION_ERROR' : code.replace(/^ENDPOINT_/, 'WEBHOOK_'),
    message: detail,
    details: errors?.map(({ location, message }) => ({ field: location, message })),
  };
}
