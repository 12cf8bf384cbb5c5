import { compile, tokenize } from '@jmespath-community/jmespath';

export type Node = ReturnType<typeof compile>;

const MAX_LENGTH = 1024;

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

/** With the number of arguments that each takes, which the parser does not check. */
const FUNCTIONS = new Map<string, number | undefined>([
  ...'abs avg ceil floor keys length lower max min sum to_number type upper values'
    .split(' ')
    .map((name) => [name, 1] as const),
  ...['contains', 'starts_with', 'ends_with'].map((name) => [name, 2] as const),
  ['not_null', undefined],
]);

function childrenOf(node: Node): Node[] {
  if (node.type === 'Literal') return [];
  return Object.values(node)
    .flat()
    .filter((member): member is Node => typeof member === 'object' && member !== null);
}

function isCollection(node: Node): boolean {
  return node.type === 'Literal'
    ? typeof node.value === 'object' && node.value !== null
    : node.type === 'MultiSelectList' && node.children.every(({ type }) => type === 'Literal');
}

function checkCall({ name, children }: Extract<Node, { type: 'Function' }>): string | undefined {
  if (!FUNCTIONS.has(name)) {
    return `cannot call ${name}(); it can call ${[...FUNCTIONS.keys()].sort().join(', ')}`;
  }
  const wanted = FUNCTIONS.get(name);
  if (children.length === (wanted ?? (children.length || 1))) return undefined;
  return `must give ${name}() ${wanted ?? 'at least 1'} argument${wanted === 2 ? 's' : ''}`;
}

/** A written-out list is harmless where only true or false comes of it. Elsewhere it multiplies. */
function checkNode(node: Node, isCompared = false): string | undefined {
  if (isCollection(node)) {
    return isCompared
      ? undefined
      : 'can use a list or an object only in a comparison or in contains()';
  }
  if (node.type === 'Binding') return 'must compare with "==", not "="';
  if (!SELECTING.has(node.type)) {
    return 'can only select and compare: no multi-select, arithmetic, "? :", let, "$" or "&"';
  }
  if (node.type === 'Slice' && node.step === 0) return 'cannot slice with a step of 0';
  const compares =
    node.type === 'Comparator' || (node.type === 'Function' && node.name === 'contains');
  let fault = node.type === 'Function' ? checkCall(node) : undefined;
  for (const child of childrenOf(node)) fault ??= checkNode(child, compares);
  return fault;
}

/** Slips that the parser takes, and that would give a filter that silently never matches. */
function checkSlips(text: string): string | undefined {
  // The lexer lets a quote run to the end of the text, where it then swallows this "@".
  const tokens = tokenize(`${text} @`).map(({ type, value }) => ({ type: String(type), value }));
  if (tokens.at(-1)?.type !== 'Current') return 'has a quote that is never closed';
  for (const [index, { type, value }] of tokens.entries()) {
    const isCompared = ['EQ', 'NE'].includes(tokens[index - 1]?.type ?? '');
    if (!isCompared || typeof value !== 'string' || tokens[index + 1]?.type === 'Dot') continue;
    const orField = `or @.${JSON.stringify(value)} for a field of that name`;
    if (type === 'QuotedIdentifier')
      return `must put text in single quotes: '${value}', ${orField}`;
    if (type === 'UnquotedIdentifier' && ['true', 'false', 'null'].includes(value)) {
      return `must put ${value} in backticks: \`${value}\`, ${orField}`;
    }
  }
  return undefined;
}

/** Why the text is not a JMESPath expression that we will run, if it is not. */
export function checkFilter(text: string): string | undefined {
  if (text.length > MAX_LENGTH) return `must have at most ${MAX_LENGTH} characters`;
  if (text.trim() === '') return 'must not be empty';
  try {
    return checkNode(compile(text)) ?? checkSlips(text);
  } catch (error) {
    const example = "amount > `100` && status == 'paid'";
    return `is not valid JMESPath (${(error as Error).message}); a filter looks like: ${example}`;
  }
}
