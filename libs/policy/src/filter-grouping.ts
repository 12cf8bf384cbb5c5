import { childrenOf, type Node, type Pair, startOf } from './filter-syntax';
import { written } from './filter-wording';

const isJoint = (node: Node): node is Pair =>
  node.type === 'AndExpression' || node.type === 'OrExpression';

/** The conditions that `&&` and `||` join. */
const sidesOf = (node: Node): Node[] =>
  isJoint(node) ? [...sidesOf(node.left), ...sidesOf(node.right)] : [node];

/** Where each path in an expression starts. */
function startsIn(node: Node): Node[] {
  const start = startOf(node);
  if (start.type === 'Pipe') return startsIn(start.left);
  const children = childrenOf(start);
  return children.length > 0 ? children.flatMap(startsIn) : [start];
}

const namesMember = (node: Node): boolean => startsIn(node).some(({ type }) => type === 'Field');

/** `length(@)` and `[0]` take a value for a list or a text, which has no members. */
const takesWhole = (node: Node): boolean =>
  !namesMember(node) && startsIn(node).some(({ type }) => ['Current', 'Identity'].includes(type));

const isFlag = ({ type }: Node): boolean => type === 'Comparator' || type === 'NotExpression';

/** `|` binds more loosely than `&&` and `||`, so it also takes in the conditions around it. */
export function pipeFault({ left, right }: Pair): string | undefined {
  const [before, after] = [sidesOf(left), sidesOf(right)];
  const swallowsBefore = left.type === 'OrExpression' && before.some(isFlag);
  const swallowsAfter = after.some(takesWhole) && after.some(namesMember);
  if (!swallowsBefore && !swallowsAfter) return undefined;
  const meant = [before.at(-1), after[0]].flatMap((side) => (side ? written(side) : []));
  return `has "|", which takes in every && and || around it; put its own part in parentheses: (${meant.join(' | ')})`;
}

/** After `[? ]`, an index applies to each item that was found, and not to the list of them. */
export function indexFault(node: Pair): string | undefined {
  if (node.type !== 'FilterProjection' || !namesMember(node.condition)) return undefined;
  const rest = written(node.right);
  if (!/^\[-?\d+\]/.test(rest)) return undefined;
  const found = written(node).slice(0, -rest.length);
  return `takes each item of ${found} for a list; to pick one of them, write (${found})${rest}`;
}
