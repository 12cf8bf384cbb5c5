import type { Type } from '@nestjs/common';
import { given, isObject, Problem, readInput } from '../http';

/** For each field that a provider has: its name there, and its name in `/v1`. */
export type FieldNames = Readonly<Record<string, string>>;

/** Reads a provider's body or query as one of our inputs. Fields that it lacks are ignored. */
export function translateInput<Input>(
  type: Type<Input>,
  value: unknown,
  names: FieldNames,
): Promise<Input> {
  const fields = value ?? {};
  if (!isObject(fields)) throw Problem.field('body', 'must be a JSON object');
  const entries = Object.entries(names).map(([theirs, ours]) => [ours, fields[theirs]] as const);
  return readInput(type, given(Object.fromEntries(entries)));
}

/** The same problem, with its faults under the provider's names for the fields. */
export function translateFaults(problem: Problem, names: FieldNames): Problem {
  const { status, code, errors, facts, headers } = problem;
  if (!errors) return problem;
  const theirs = new Map(Object.entries(names).map(([name, ours]) => [ours, name]));
  const renamed = errors.map(({ location, message }) => ({
    location: location.replace(/^\w+/, (field) => theirs.get(field) ?? field),
    message,
  }));
  const { detail } = Problem.invalid(renamed);
  return new Problem(status, code, detail, { errors: renamed, facts, headers });
}
