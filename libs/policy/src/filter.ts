import { compile, type JSONValue, TreeInterpreter } from '@jmespath-community/jmespath';
import type { Node } from './filter-check';

export type Filter = (data: unknown) => boolean;

/** Enough to search a list of some 30,000 items, and little enough not to stall a partition. */
const MAX_STEPS = 250_000;
const CHARACTERS_PER_STEP = 16;
const STEPS_PER_NAMED_MEMBER = 3;

class OutOfSteps extends Error {}

/** The work of going through a value: its top level, or all of it where it is compared. */
function stepsFor(value: unknown, deep: boolean): number {
  if (typeof value === 'string') return 1 + value.length / CHARACTERS_PER_STEP;
  if (typeof value !== 'object' || value === null) return 1;
  const members: unknown[] = Array.isArray(value) ? value : Object.values(value);
  const own = 1 + members.length * (Array.isArray(value) ? 1 : STEPS_PER_NAMED_MEMBER);
  return deep
    ? members.reduce<number>((steps, member) => steps + stepsFor(member, true), own)
    : own;
}

let stepsLeft = 0;
let parent: Node | undefined;

/** The library's interpreter, charged for each value before anything is done with it. */
const metered = Object.create(TreeInterpreter) as typeof TreeInterpreter;
metered.visit = (node, value) => {
  const consumer = parent;
  parent = node;
  const result = TreeInterpreter.visit.call(metered, node, value);
  parent = consumer;
  stepsLeft -= stepsFor(result, consumer?.type === 'Comparator');
  if (stepsLeft < 0) throw new OutOfSteps();
  return result;
};

/** In JMESPath false, null and whatever is empty are false. Zero is true. */
function isTrue(value: JSONValue): boolean {
  if (typeof value === 'object') return value !== null && Object.keys(value).length > 0;
  // A name that the data lacks but every object inherits, such as `constructor`, gives a function.
  return value !== false && value !== '' && value !== undefined && typeof value !== 'function';
}

/**
 * For text that `checkFilter` has passed. Data of a kind that it cannot work on does not match.
 * Data too large to judge does: an event too many is better than one lost.
 */
export function compileFilter(text: string): Filter {
  const expression = compile(text);
  return (data) => {
    stepsLeft = MAX_STEPS;
    parent = undefined;
    try {
      return isTrue(metered.search(expression, data as JSONValue));
    } catch (error) {
      return error instanceof OutOfSteps;
    }
  };
}
