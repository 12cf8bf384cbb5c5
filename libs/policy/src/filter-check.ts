import { ANYTHING, type Profile, type Shape, shapeOf } from '@hookjet/profiles';
import { FUNCTIONS } from './filter-functions';
import { meaningFault } from './filter-meaning';
import { childrenOf, type Node, type NodeOf, parseFilter, QUOTED, respelt } from './filter-syntax';
import { isTrue, typeOf } from './filter-values';
import { subscribedTypes } from './subscription';

const MAX_LENGTH = 1024;
/** A list that is made from the largest event takes up to 6 MB. */
const MAX_LISTS_AT_ONCE = 12;

/**
 * These only select from the data or reduce it. None builds a larger value or looks back at the
 * root, so a filter cannot make more work for itself as it goes.
 */
const SELECTING = new Set(
  `Field Subexpression IndexExpression Index Slice Projection ValueProjection FilterProjection Flatten
   Current Identity Pipe Comparator AndExpression OrExpression NotExpression Literal Function`.split(
    /\s+/,
  ),
);

function checkCall({ name, children }: NodeOf<'Function'>): string | undefined {
  const known = FUNCTIONS.get(name);
  if (!known) return `cannot call ${name}(); it can call ${[...FUNCTIONS.keys()].join(', ')}`;
  const wanted = known.takes.length;
  if (known.repeats ? children.length >= wanted : children.length === wanted) return undefined;
  return `must give ${name}() ${known.repeats ? 'at least ' : ''}${wanted} argument${wanted === 2 ? 's' : ''}`;
}

/** A list is harmless if it is empty, or only true or false comes of it. Elsewhere it multiplies. */
function checkNode(node: Node, isCompared = false): string | undefined {
  const isCollection = node.type === 'Literal' && ['array', 'object'].includes(typeOf(node.value));
  if (isCollection && isTrue(node.value) && !isCompared) {
    return 'can use a list or an object only in a comparison or in contains()';
  }
  if (node.type === 'Binding') return 'must compare with "==", not "="';
  if (node.type === 'MultiSelectList' && isCompared) {
    return "can list only fixed values, with text in single quotes: ['open', 'overdue']";
  }
  if (!SELECTING.has(node.type)) {
    return 'can only select and compare: no multi-select, arithmetic, "? :", let, "$" or "&"';
  }
  if (node.type === 'Slice' && node.step === 0) return 'cannot slice with a step of 0';
  if (node.type === 'Index' && Number.isNaN(node.value)) return 'must index a list with a number';
  const compares =
    node.type === 'Comparator' || (node.type === 'Function' && node.name === 'contains');
  let fault = node.type === 'Function' ? checkCall(node) : undefined;
  for (const child of childrenOf(node)) fault ??= checkNode(child, compares);
  return fault;
}

const makesList = (node: Node): boolean =>
  node.type.endsWith('Projection') ||
  (node.type === 'Function' && node.name === 'values') ||
  childrenOf(node).some(makesList);

/** At most how many lists wait in memory while a later part of the filter is worked out. */
function listsAtOnce(node: Node): number {
  let [waiting, most] = [0, 0];
  for (const child of childrenOf(node)) {
    most = Math.max(most, waiting + listsAtOnce(child));
    if (makesList(child)) waiting += 1;
  }
  return most;
}

/** The filter's tree, or why it is not JMESPath that we will run. */
function read(text: string): Node | string {
  // The lexer lets a quote run to the end of the text.
  if (/['"`]/.test(text.replace(QUOTED, ''))) return 'has a quote that is never closed';
  try {
    const filter = parseFilter(text);
    return checkNode(filter) ?? filter;
  } catch (error) {
    const example = "amount > `100` && status == 'paid'";
    return `is not valid JMESPath (${(error as Error).message}); a filter looks like: ${example}`;
  }
}

/** The events that a filter will see. */
export interface Subscription {
  readonly profile: Pick<Profile, 'eventTypes'>;
  readonly eventTypes: readonly string[];
}

/** One type without a schema may bring any data. */
function dataOf({ profile, eventTypes }: Subscription): Shape {
  const taken = subscribedTypes(profile, eventTypes);
  const schemas = taken.flatMap(({ schema }) => schema ?? []);
  const shape = schemas.length === taken.length ? shapeOf(schemas) : ANYTHING;
  return { ...shape, kinds: ['object'] };
}

/** Why the text is not a filter that we will run, or would not do what it says, with the likely mend. */
export function checkFilter(text: string, subscription: Subscription): string | undefined {
  if (text.length > MAX_LENGTH) return `must have at most ${MAX_LENGTH} characters`;
  if (text.trim() === '') return 'must not be empty';
  const filter = read(text);
  if (typeof filter === 'string') {
    const meant = respelt(text);
    if (typeof read(meant) === 'string') return filter;
    return `${filter.replace(/; a filter looks like.*/s, '')}; did you mean: ${meant}`;
  }
  if (listsAtOnce(filter) > MAX_LISTS_AT_ONCE) {
    return `must not keep more than ${MAX_LISTS_AT_ONCE} lists at once, in nested parts or as arguments`;
  }
  const types = [...subscription.eventTypes, ...(subscription.profile.eventTypes?.keys() ?? [])];
  return meaningFault(filter, dataOf(subscription), types);
}
