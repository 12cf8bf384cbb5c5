import { accepts, FUNCTIONS } from './filter-functions';
import { Decimal } from './filter-numbers';
import { type Node, type NodeOf, parseFilter } from './filter-syntax';
import { hasMembers, holds, isTrue } from './filter-values';

/** Takes data from `parseFilterData`. */
export type Filter = (data: unknown) => boolean;

/** Enough to search a list of some 30,000 items, and little enough not to stall a partition. */
const MAX_STEPS = 250_000;
const CHARACTERS_PER_STEP = 16;
const STEPS_PER_NAMED_MEMBER = 3;
const STEPS_TO_THROW = 10;
const STEPS_TO_ORDER_TEXTS = 2;

const OUT_OF_STEPS = new Error('The filter ran out of steps');
const WRONG_KIND = new Error('A function got the wrong kind of value');

let stepsLeft = 0;

function spend(steps: number): void {
  if (!((stepsLeft -= steps) >= 0)) throw OUT_OF_STEPS;
}

/** The work of going through a value: its top level, or all of it where it is compared. */
function stepsFor(value: unknown, deep: boolean): number {
  if (typeof value === 'string') return 1 + value.length / CHARACTERS_PER_STEP;
  if (typeof value !== 'object' || value === null) return 1;
  if (value instanceof Decimal) return stepsFor(value.digits, false);
  const members: unknown[] = Array.isArray(value) ? value : Object.values(value);
  const own = 1 + members.length * (Array.isArray(value) ? 1 : STEPS_PER_NAMED_MEMBER);
  return deep
    ? members.reduce<number>((steps, member) => steps + stepsFor(member, true), own)
    : own;
}

/** Each value is charged for before anything is done with it. */
function visit(node: Node, value: unknown, deep = false): unknown {
  const result = evaluate(node, value);
  spend(stepsFor(result, deep));
  return result;
}

/** For one alternative or one item: if it cannot be judged, another may still match. */
function visitOrNull(node: Node, value: unknown): unknown {
  try {
    return visit(node, value);
  } catch (error) {
    if (error !== WRONG_KIND) throw error;
    spend(STEPS_TO_THROW);
    return null;
  }
}

function project(items: unknown, right: Node): unknown[] | null {
  if (!Array.isArray(items)) return null;
  return items.map((item) => visit(right, item)).filter((result) => result !== null);
}

function slice(items: readonly unknown[], { start, stop, step }: NodeOf<'Slice'>): unknown[] {
  const by = step ?? 1;
  const [first, last] = by > 0 ? [0, items.length] : [items.length - 1, -1];
  const place = (at: number): number =>
    Math.min(
      Math.max(at < 0 ? at + items.length : at, Math.min(first, last)),
      Math.max(first, last),
    );
  const end = stop === null ? last : place(stop);
  const taken: unknown[] = [];
  for (let at = start === null ? first : place(start); (end - at) * by > 0; at += by) {
    taken.push(items[at]);
  }
  return taken;
}

function call({ name, children }: NodeOf<'Function'>, value: unknown): unknown {
  const values = children.map((child) => visit(child, value));
  const known = FUNCTIONS.get(name);
  if (!known || !accepts(known, values)) throw WRONG_KIND;
  // Lists and objects are compared in depth with each item.
  if (name === 'contains' && typeof values[1] === 'object' && Array.isArray(values[0])) {
    spend(
      values[1] === null
        ? 0
        : stepsFor(values[0], true) + values[0].length * stepsFor(values[1], true),
    );
  }
  return known.call(values as never, spend);
}

/** The library's interpreter would do, but it has only floats and cannot order texts. */
function evaluate(node: Node, value: unknown): unknown {
  switch (node.type) {
    case 'Literal':
      return node.value;
    case 'Current':
    case 'Identity':
      return value;
    case 'Field':
      return hasMembers(value) && Object.hasOwn(value, node.name) ? value[node.name] : null;
    case 'Index':
      return Array.isArray(value) ? (value.at(node.value) ?? null) : null;
    case 'Slice':
      if (typeof value === 'string') return slice([...value], node).join('');
      return Array.isArray(value) ? slice(value, node) : null;
    case 'Subexpression': {
      const left = visit(node.left, value);
      return left === null ? null : visit(node.right, left);
    }
    case 'IndexExpression':
    case 'Pipe':
      return visit(node.right, visit(node.left, value));
    case 'Flatten': {
      const list = visit(node.child, value);
      return Array.isArray(list) ? list.flat() : null;
    }
    case 'Projection': {
      const left = visit(node.left, value);
      const isSlice = node.left.type === 'IndexExpression' && node.left.right.type === 'Slice';
      return isSlice && typeof left === 'string'
        ? visit(node.right, left)
        : project(left, node.right);
    }
    case 'ValueProjection': {
      const left = visit(node.left, value);
      return hasMembers(left) ? project(Object.values(left), node.right) : null;
    }
    case 'FilterProjection': {
      const left = visit(node.left, value);
      const fits = (item: unknown): boolean => isTrue(visitOrNull(node.condition, item));
      return Array.isArray(left) ? project(left.filter(fits), node.right) : null;
    }
    case 'Comparator': {
      const left = visit(node.left, value, true);
      if (typeof left === 'string' && node.name !== 'EQ' && node.name !== 'NE')
        spend(STEPS_TO_ORDER_TEXTS);
      return holds(left, node.name, visit(node.right, value, true));
    }
    case 'OrExpression': {
      const left = visitOrNull(node.left, value);
      return isTrue(left) ? left : visit(node.right, value);
    }
    case 'AndExpression': {
      const left = visit(node.left, value);
      return isTrue(left) ? visit(node.right, value) : left;
    }
    case 'NotExpression':
      return !isTrue(visit(node.child, value));
    case 'Function':
      return call(node, value);
    default:
      throw new Error(`A filter cannot have a ${node.type}`);
  }
}

/**
 * For text that `checkFilter` has passed, in any release. Data of a kind that it cannot work on
 * does not match. Data too large to judge does: an event too many is better than one lost.
 */
export function compileFilter(text: string): Filter {
  const expression = parseFilter(text);
  return (data) => {
    stepsLeft = MAX_STEPS;
    try {
      return isTrue(visit(expression, data));
    } catch (error) {
      if (error !== OUT_OF_STEPS && error !== WRONG_KIND) throw error;
      return error === OUT_OF_STEPS;
    }
  };
}
