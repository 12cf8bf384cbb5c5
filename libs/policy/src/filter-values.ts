import { parseTime } from '@hookjet/payload';
import { type Kind, kindOf } from '@hookjet/profiles';
import { compareNumbers, Decimal, isNumeric } from './filter-numbers';

export type Members = Readonly<Record<string, unknown>>;
export type Relation = 'EQ' | 'NE' | 'GT' | 'GTE' | 'LT' | 'LTE';

export const typeOf = (value: unknown): Kind =>
  value instanceof Decimal ? 'number' : kindOf(value);
export const hasMembers = (value: unknown): value is Members => typeOf(value) === 'object';

/** In JMESPath false, null and whatever is empty are false. Zero is true. */
export function isTrue(value: unknown): boolean {
  if (Array.isArray(value)) return value.length > 0;
  if (hasMembers(value)) return Object.keys(value).length > 0;
  return value !== false && value !== '' && value !== null;
}

export function isEqual(left: unknown, right: unknown): boolean {
  if (typeof left !== 'object' || typeof right !== 'object') return left === right;
  if (isNumeric(left) && isNumeric(right)) return compareNumbers(left, right) === 0;
  if (Array.isArray(left) && Array.isArray(right)) {
    return left.length === right.length && left.every((item, at) => isEqual(item, right[at]));
  }
  if (!hasMembers(left) || !hasMembers(right)) return left === right;
  const names = Object.keys(left);
  return (
    names.length === Object.keys(right).length &&
    names.every((name) => Object.hasOwn(right, name) && isEqual(left[name], right[name]))
  );
}

/** A date alone, or a time without an offset, is taken to be in UTC. */
export function instantOf(text: string): number | undefined {
  if (text[4] !== '-' || text[7] !== '-') return undefined;
  return text.length === 10
    ? parseTime(`${text}T00:00Z`)
    : (parseTime(text) ?? parseTime(`${text}Z`));
}

const belowMilliseconds = (time: string): number =>
  Number(`0.${/[.,]\d{3}(\d+)/.exec(time)?.[1] ?? 0}`);

function compareTexts(left: string, right: string): number {
  const from = instantOf(left);
  const to = from === undefined ? undefined : instantOf(right);
  if (from !== undefined && to !== undefined) {
    return from - to || belowMilliseconds(left) - belowMilliseconds(right);
  }
  let at = 0;
  while (at < left.length && left.charCodeAt(at) === right.charCodeAt(at)) at++;
  return (left.codePointAt(at) ?? -1) - (right.codePointAt(at) ?? -1);
}

/** Below zero if `left` comes first. Only two numbers or two texts have an order. */
export function orderOf(left: unknown, right: unknown): number | undefined {
  if (isNumeric(left) && isNumeric(right)) return compareNumbers(left, right);
  return typeof left === 'string' && typeof right === 'string'
    ? compareTexts(left, right)
    : undefined;
}

export function holds(left: unknown, relation: Relation, right: unknown): boolean | null {
  if (relation === 'EQ' || relation === 'NE') return isEqual(left, right) === (relation === 'EQ');
  const order = orderOf(left, right);
  if (order === undefined) return null;
  return order === 0 ? relation.endsWith('E') : order > 0 === relation.startsWith('G');
}
