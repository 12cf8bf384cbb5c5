import { isObject, type JsonObject } from '../json';
import { type Check, countChecks, type Failure, type Run, within } from './check';
import { matches } from './pattern';
import type { Schema } from './schema';
import { canonical } from './value-checks';

const STEPS_PER_NAME = 4;
/** V8 keeps a large object, or one with numbers for names, as a hash table, whose names are slow to list. */
const LARGE_OBJECT = 128;
const STEPS_PER_NAME_IF_LARGE = 30;
const STEPS_TO_REMEMBER = 12;

export const UNKNOWN_FIELD = 'is not a known field';

export function namesIn(object: JsonObject, { allowance }: Run): string[] {
  const names = Object.keys(object);
  const isTable = names.length > LARGE_OBJECT || (names[0] ?? 'a') < ':';
  const each = isTable ? STEPS_PER_NAME_IF_LARGE : STEPS_PER_NAME;
  allowance.spend(names.length * each);
  return names;
}

function missing(object: JsonObject, names: readonly string[], run: Run): Failure | undefined {
  const index = names.findIndex((name) => !Object.hasOwn(object, name));
  run.allowance.spend((index < 0 ? names.length : index) * 2);
  return index < 0 ? undefined : within(names[index] ?? '', 'is required');
}

function memberChecks(schema: Schema): Check<JsonObject>[] {
  const named = new Map(schema.members('properties'));
  const patterns = schema.members('patternProperties');
  const others = schema.one('additionalProperties');
  if (named.size === 0 && patterns.length === 0 && !others) return [];
  return [
    (object, run, evaluated) => {
      for (const name of namesIn(object, run)) {
        const own = named.get(name);
        let isKnown = own !== undefined;
        let failure = own && run.apply(own, object[name]);
        for (const [pattern, each] of patterns) {
          if (failure || !matches(pattern, name, run.allowance)) continue;
          isKnown = true;
          failure = run.apply(each, object[name]);
        }
        if (!isKnown && others) {
          failure = others.source === false ? UNKNOWN_FIELD : run.apply(others, object[name]);
        }
        if (failure) return within(name, failure);
        if (isKnown || others) evaluated?.add(name);
      }
      return undefined;
    },
  ];
}

function dependencyChecks(schema: Schema): Check<JsonObject>[] {
  const lists = [schema.get('dependencies'), schema.get('dependentRequired')]
    .flatMap((each) => (isObject(each) ? Object.entries(each) : []))
    .filter((entry): entry is [string, string[]] => Array.isArray(entry[1]));
  const schemas = [...schema.members('dependencies'), ...schema.members('dependentSchemas')];
  return [
    ...lists.map(
      ([name, needed]): Check<JsonObject> =>
        (object, run) =>
          Object.hasOwn(object, name) ? missing(object, needed, run) : undefined,
    ),
    ...schemas.map(
      ([name, then]): Check<JsonObject> =>
        (object, run, evaluated) =>
          Object.hasOwn(object, name) ? run.apply(then, object, evaluated) : undefined,
    ),
  ];
}

export function objectChecks(schema: Schema): Check<JsonObject>[] {
  const count = (object: JsonObject, run: Run): number => namesIn(object, run).length;
  const checks = countChecks(schema, 'Properties', 'properties', count);
  const { required } = schema.keywords;
  if (Array.isArray(required)) checks.push((object, run) => missing(object, required, run));
  const names = schema.one('propertyNames');
  if (names) {
    checks.push((object, run) => {
      const refused = namesIn(object, run).find((name) => run.apply(names, name));
      return refused === undefined ? undefined : within(refused, 'is not an allowed name');
    });
  }
  return [...checks, ...memberChecks(schema), ...dependencyChecks(schema)];
}

const uniqueCheck: Check<unknown[]> = (items, { allowance }) => {
  const [plain, containers] = [new Map<unknown, number>(), new Map<unknown, number>()];
  for (const [index, item] of items.entries()) {
    allowance.spend(STEPS_TO_REMEMBER);
    const seen = typeof item === 'object' ? containers : plain;
    const key = seen === plain ? item : canonical(item, allowance);
    const earlier = seen.get(key);
    if (earlier !== undefined) {
      return `must NOT have duplicate items (items ${earlier} and ${index} are identical)`;
    }
    seen.set(key, index);
  }
  return undefined;
};

function containsCheck(schema: Schema, wanted: Schema): Check<unknown[]> {
  const least = (schema.get('minContains') as number | undefined) ?? 1;
  const most = schema.get('maxContains') as number | undefined;
  const atMost = most === undefined ? '' : ` and no more than ${most}`;
  const failure = `must contain at least ${least}${atMost} valid item(s)`;
  return (items, run, evaluated) => {
    let count = 0;
    for (const [index, item] of items.entries()) {
      if (count >= least && most === undefined && !evaluated) break;
      if (run.apply(wanted, item)) continue;
      count++;
      evaluated?.add(index);
    }
    return count < least || count > (most ?? Infinity) ? failure : undefined;
  };
}

export function arrayChecks(schema: Schema): Check<unknown[]>[] {
  const checks = countChecks<unknown[]>(schema, 'Items', 'items', ({ length }) => length);
  const { first, rest } = schema.items();
  if (first.length > 0 || rest) {
    checks.push((items, run, evaluated) => {
      for (let index = 0; index < items.length; index++) {
        const each = first[index] ?? rest;
        if (!each) break;
        const failure = run.apply(each, items[index]);
        if (failure) return within(index, failure);
        evaluated?.add(index);
      }
      return undefined;
    });
  }
  const wanted = schema.one('contains');
  if (wanted) checks.push(containsCheck(schema, wanted));
  if (schema.keywords.uniqueItems === true) checks.push(uniqueCheck);
  return checks;
}
