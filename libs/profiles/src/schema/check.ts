import type { SchemaAllowance } from './allowance';
import type { Schema } from './schema';

/** Why a value does not fit. Each member or item on the way out wraps the failure inside it. */
export type Failure = string | { readonly step: string | number; readonly inner: Failure };

/** The members or items that a schema has looked at, kept only under `unevaluated…`. */
export type Evaluated = Set<string | number>;

/** The validation of one value. */
export interface Run {
  readonly allowance: SchemaAllowance;
  apply(schema: Schema, value: unknown, evaluated?: Evaluated): Failure | undefined;
  applyOnce(schema: Schema, value: unknown, evaluated?: Evaluated): Failure | undefined;
}

/** What one keyword, or a few that belong together, ask of a value. */
export type Check<Value = unknown> = (
  value: Value,
  run: Run,
  evaluated?: Evaluated,
) => Failure | undefined;

export function within(step: string | number, inner: Failure | undefined): Failure | undefined {
  return inner === undefined ? undefined : { step, inner };
}

/** The checks of `min…` and `max…` for a count of characters, items or properties. */
export function countChecks<Value>(
  schema: Schema,
  suffix: string,
  unit: string,
  count: (value: Value, run: Run) => number,
): Check<Value>[] {
  const least = schema.get(`min${suffix}`) as number | undefined;
  const most = schema.get(`max${suffix}`) as number | undefined;
  if (least === undefined && most === undefined) return [];
  return [
    (value, run) => {
      const found = count(value, run);
      if (found < (least ?? 0)) return `must NOT have fewer than ${least} ${unit}`;
      return found > (most ?? Infinity) ? `must NOT have more than ${most} ${unit}` : undefined;
    },
  ];
}
