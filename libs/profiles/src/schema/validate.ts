import { isObject, type JsonObject } from '../json';
import type { Fault } from '../profile';
import { OutOfSteps, type SchemaAllowance } from './allowance';
import { type Check, type Evaluated, type Failure, type Run, within } from './check';
import { arrayChecks, namesIn, objectChecks, UNKNOWN_FIELD } from './container-checks';
import type { Schema } from './schema';
import { constantChecks, numberChecks, stringChecks } from './value-checks';

const STEPS_TO_APPLY = 4;
const STEPS_PER_CHECK = 2;
const STEPS_PER_EVALUATED = 8;
/** A verdict that cost less is cheaper to reach again than to keep. */
const WORTH_KEEPING = 400;
const MAX_KEPT = 100_000;
const MAX_QUOTED = 100;

const TOO_COSTLY =
  'takes too much work to check against its schema; send less in one request, or simplify the schema';

export type Kind = 'null' | 'boolean' | 'number' | 'string' | 'array' | 'object';

export function kindOf(value: unknown): Kind {
  return value === null ? 'null' : Array.isArray(value) ? 'array' : (typeof value as Kind);
}

function typeChecks({ keywords: { type } }: Schema, kind: Kind): Check[] {
  const types = [type].flat();
  if (type === undefined || types.includes(kind)) return [];
  const failure = `must be ${types.join(' or ')}`;
  const mayBeWhole = kind === 'number' && types.includes('integer');
  return [(value) => (mayBeWhole && Math.floor(value as number) === value ? undefined : failure)];
}

/** Applies a schema that may fail without harm: what it looked at counts only if it fits. */
function fits(schema: Schema, value: unknown, run: Run, evaluated?: Evaluated): boolean {
  const own = evaluated && new Set<string | number>();
  if (run.apply(schema, value, own)) return false;
  addAll(own, evaluated, run);
  return true;
}

function addAll(from: Evaluated | undefined, to: Evaluated | undefined, run: Run): void {
  if (!from || !to) return;
  run.allowance.spend((from.size + 1) * STEPS_PER_EVALUATED);
  for (const step of from) to.add(step);
}

function logicChecks(schema: Schema): Check[] {
  const checks = schema.list('allOf').map(
    (part): Check =>
      (value, run, evaluated) =>
        run.apply(part, value, evaluated),
  );
  const [anyOf, oneOf] = [schema.list('anyOf'), schema.list('oneOf')];
  const [not, when, then, otherwise] = ['not', 'if', 'then', 'else'].map((it) => schema.one(it));
  if (anyOf.length > 0) {
    checks.push((value, run, evaluated) => {
      const fitting = (part: Schema): boolean => fits(part, value, run, evaluated);
      const found = evaluated ? anyOf.filter(fitting).length > 0 : anyOf.some(fitting);
      return found ? undefined : 'must match a schema in anyOf';
    });
  }
  if (oneOf.length > 0) {
    checks.push((value, run, evaluated) => {
      const { length } = oneOf.filter((part) => fits(part, value, run, evaluated));
      return length === 1 ? undefined : 'must match exactly one schema in oneOf';
    });
  }
  if (not) {
    const failure = schema.source === false ? 'is not allowed' : 'must not match the schema in not';
    checks.push((value, run) => (run.apply(not, value) ? undefined : failure));
  }
  if (when) {
    checks.push((value, run, evaluated) => {
      const branch = fits(when, value, run, evaluated) ? then : otherwise;
      return branch && run.apply(branch, value, evaluated);
    });
  }
  return checks;
}

/** Runs the other checks first, to learn what they leave. */
function unevaluatedCheck(rest: Schema, checks: readonly Check[]): Check {
  return (value, run, evaluated) => {
    const own: Evaluated = new Set();
    const failure = firstFailure(checks, value, run, own);
    if (failure) return failure;
    const container = value as JsonObject;
    for (const step of Array.isArray(value) ? value.keys() : namesIn(container, run)) {
      run.allowance.spend(STEPS_PER_EVALUATED * 2);
      evaluated?.add(step);
      if (own.has(step)) continue;
      const isClosed = rest.source === false && isObject(value);
      const inner = isClosed ? UNKNOWN_FIELD : run.apply(rest, container[step]);
      if (inner) return within(step, inner);
    }
    return undefined;
  };
}

const OWN_CHECKS: Partial<Record<Kind, (schema: Schema) => Check<never>[]>> = {
  number: numberChecks,
  string: stringChecks,
  array: arrayChecks,
  object: objectChecks,
};
const UNEVALUATED: Partial<Record<Kind, string>> = {
  array: 'unevaluatedItems',
  object: 'unevaluatedProperties',
};

function checksFor(schema: Schema, kind: Kind): Check[] {
  if (kind === 'null' && schema.keywords.nullable === true) return [];
  const checks = [
    ...typeChecks(schema, kind),
    ...constantChecks(schema),
    ...schema.targets().map(
      (target): Check =>
        (value, run, evaluated) =>
          run.applyOnce(target, value, evaluated),
    ),
    ...((OWN_CHECKS[kind]?.(schema) ?? []) as Check[]),
    ...logicChecks(schema),
  ];
  const rest = schema.one(UNEVALUATED[kind] ?? '');
  return rest ? [unevaluatedCheck(rest, checks)] : checks;
}

function firstFailure(
  checks: readonly Check[],
  value: unknown,
  run: Run,
  evaluated?: Evaluated,
): Failure | undefined {
  run.allowance.spend(STEPS_TO_APPLY + checks.length * STEPS_PER_CHECK);
  for (const check of checks) {
    const failure = check(value, run, evaluated);
    if (failure) return failure;
  }
  return undefined;
}

/** Made for the parts and kinds that data reaches, and freed with the profile. */
const prepared = new WeakMap<Schema, Partial<Record<Kind, Check[]>>>();

interface Verdict {
  readonly failure: Failure | undefined;
  readonly evaluated: Evaluated | undefined;
}

class Validation implements Run {
  private verdicts?: Map<Schema, Map<unknown, Verdict>>;
  private kept = 0;

  constructor(readonly allowance: SchemaAllowance) {}

  apply(schema: Schema, value: unknown, evaluated?: Evaluated): Failure | undefined {
    let byKind = prepared.get(schema);
    if (!byKind) prepared.set(schema, (byKind = {}));
    const kind = kindOf(value);
    return firstFailure((byKind[kind] ??= checksFor(schema, kind)), value, this, evaluated);
  }

  /** Only references can bring one schema to one value twice, so this keeps nests of them linear. */
  applyOnce(schema: Schema, value: unknown, evaluated?: Evaluated): Failure | undefined {
    let verdict = this.verdicts?.get(schema)?.get(value);
    if (!verdict || (evaluated && !verdict.evaluated)) {
      const before = this.allowance.left;
      const own = evaluated && new Set<string | number>();
      verdict = { failure: this.apply(schema, value, own), evaluated: own };
      if (before - this.allowance.left > WORTH_KEEPING) this.keep(schema, value, verdict);
    }
    addAll(verdict.evaluated, evaluated, this);
    return verdict.failure;
  }

  private keep(schema: Schema, value: unknown, verdict: Verdict): void {
    if (!this.verdicts || this.kept > MAX_KEPT) [this.verdicts, this.kept] = [new Map(), 0];
    this.kept += 1 + (verdict.evaluated?.size ?? 0);
    const byValue = this.verdicts.get(schema) ?? new Map<unknown, Verdict>();
    this.verdicts.set(schema, byValue.set(value, verdict));
  }
}

function faultOf(failure: Failure, location: string): Fault {
  if (typeof failure === 'string') return { location, message: failure };
  const step = String(failure.step);
  const quoted = step.length > MAX_QUOTED ? `${step.slice(0, MAX_QUOTED)}…` : step;
  return faultOf(failure.inner, `${location}.${quoted}`);
}

/**
 * The first thing in the value that the schema refuses. It interprets the schema: a validator that
 * generates code, as Ajv does, takes seconds to compile a large catalog and cannot be stopped.
 */
export function validate(
  schema: Schema,
  value: unknown,
  location: string,
  allowance: SchemaAllowance,
): Fault[] {
  try {
    const failure = new Validation(allowance).apply(schema, value);
    return failure ? [faultOf(failure, location)] : [];
  } catch (error) {
    const isOverflow = (error as Error).name === 'RangeError';
    if (isOverflow || error instanceof OutOfSteps) return [{ location, message: TOO_COSTLY }];
    throw error;
  }
}
