import { type Kind, kindOf } from '@hookjet/profiles';
import { compareNumbers, Decimal, isNumeric, STEPS_TO_CONVERT } from './filter-numbers';
import { atOnce, Steps, type Work } from './filter-steps';
import { compareTexts, stepsToRead } from './filter-texts';

export type Members = Readonly<Record<string, unknown>>;
export type Relation = 'EQ' | 'NE' | 'GT' | 'GTE' | 'LT' | 'LTE';

const STEPS_PER_NAME = 3;
const FEWEST_NAMES_KEPT = 32;

export const typeOf = (value: unknown): Kind =>
  value instanceof Decimal ? 'number' : kindOf(value);
const isCollection = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !(value instanceof Decimal);
export const hasMembers = (value: unknown): value is Members =>
  isCollection(value) && !Array.isArray(value);

/** Listing an object's names cannot pause, so a large one is listed once for all filters. */
const listedNames = new WeakMap<Members, readonly string[]>();

export function namesOf(object: Members, steps: Steps): readonly string[] {
  const listed = listedNames.get(object);
  if (listed) return listed;
  const names = Object.keys(object);
  steps.spend(names.length * STEPS_PER_NAME);
  if (names.length >= FEWEST_NAMES_KEPT) listedNames.set(object, names);
  return names;
}

export function* valuesOf(object: Members, steps: Steps): Work<unknown[]> {
  const values: unknown[] = [];
  for (const name of namesOf(object, steps)) {
    values.push(object[name]);
    if (steps.endTurn(STEPS_PER_NAME)) yield;
  }
  return values;
}

/** In JMESPath false, null and whatever is empty are false. Zero is true. */
export function isTrue(value: unknown, steps = new Steps()): boolean {
  if (Array.isArray(value)) return value.length > 0;
  if (hasMembers(value)) return namesOf(value, steps).length > 0;
  return value !== false && value !== '' && value !== null;
}

/** The answer, or the work of finding it for two collections: a generator costs more than the rest. */
export function equality(left: unknown, right: unknown, steps: Steps): boolean | Work<boolean> {
  if (typeof left === 'string' && typeof right === 'string' && left.length === right.length) {
    steps.spend(stepsToRead(left));
  }
  if (typeof left !== 'object' || typeof right !== 'object') return left === right;
  if (isNumeric(left) && isNumeric(right)) return orderOf(left, right, steps) === 0;
  if (Array.isArray(left) && Array.isArray(right)) return haveEqualItems(left, right, steps);
  if (hasMembers(left) && hasMembers(right)) return haveEqualMembers(left, right, steps);
  return left === right;
}

function* haveEqualItems(left: unknown[], right: unknown[], steps: Steps): Work<boolean> {
  if (left.length !== right.length) return false;
  for (let at = 0; at < left.length; at++) {
    const equal = equality(left[at], right[at], steps);
    if (!(typeof equal === 'boolean' ? equal : yield* equal)) return false;
    if (steps.endTurn()) yield;
  }
  return true;
}

function* haveEqualMembers(left: Members, right: Members, steps: Steps): Work<boolean> {
  const names = namesOf(left, steps);
  if (names.length !== namesOf(right, steps).length) return false;
  for (const name of names) {
    const equal = Object.hasOwn(right, name) && equality(left[name], right[name], steps);
    if (!(typeof equal === 'boolean' ? equal : yield* equal)) return false;
    if (steps.endTurn(STEPS_PER_NAME)) yield;
  }
  return true;
}

/** Below zero if `left` comes first. Only two numbers or two texts have an order. */
export function orderOf(left: unknown, right: unknown, steps = new Steps()): number | undefined {
  if (typeof left === 'number' && typeof right === 'number') return left - right;
  if (typeof left === 'string' && typeof right === 'string')
    return compareTexts(left, right, steps);
  if (!isNumeric(left) || !isNumeric(right)) return undefined;
  steps.spend(STEPS_TO_CONVERT + (left instanceof Decimal ? stepsToRead(left.digits) : 0));
  return compareNumbers(left, right);
}

function* negated(work: Work<boolean>): Work<boolean> {
  return !(yield* work);
}

/** Null if the two have no order. Like `equality`, it gives work for two collections. */
export function holds(
  left: unknown,
  relation: Relation,
  right: unknown,
  steps: Steps,
): boolean | null | Work<boolean> {
  if (relation === 'EQ') return equality(left, right, steps);
  if (relation === 'NE') {
    const equal = equality(left, right, steps);
    return typeof equal === 'boolean' ? !equal : negated(equal);
  }
  const order = orderOf(left, right, steps);
  if (order === undefined) return null;
  return order === 0 ? relation.endsWith('E') : order > 0 === relation.startsWith('G');
}

/** For values that a filter or a schema writes out, which are small. */
export function holdsAtOnce(left: unknown, relation: Relation, right: unknown): boolean | null {
  const held = holds(left, relation, right, new Steps());
  return typeof held === 'boolean' || held === null ? held : atOnce(held);
}
