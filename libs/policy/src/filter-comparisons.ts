import { type Kind, nearestOf, type Shape } from '@hookjet/profiles';
import { readNumber } from './filter-numbers';
import type { Node, Pair } from './filter-syntax';
import { instantOf } from './filter-texts';
import { holdsAtOnce, orderOf, type Relation } from './filter-values';
import { kindsInWords, literalInFilter, SIGNS, written } from './filter-wording';

/** Part of a filter, with what is known of its value. */
export interface Operand {
  readonly node: Node;
  readonly shape: Shape;
}

const MAX_LISTED = 10;
const OPPOSITE: Record<Relation, Relation> = {
  EQ: 'NE',
  NE: 'EQ',
  GT: 'LTE',
  GTE: 'LT',
  LT: 'GTE',
  LTE: 'GT',
};
const MIRRORED: Record<Relation, Relation> = {
  EQ: 'EQ',
  NE: 'NE',
  GT: 'LT',
  GTE: 'LTE',
  LT: 'GT',
  LTE: 'GTE',
};
const LIKE_A_DATE = [
  /^\d{1,4}([-/])\d{1,2}\1\d{1,4}(?:$|[ T])|^\d\d?\.\d\d?\.\d{4}$/,
  /\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b.*\b\d{4}\b/i,
  /^(?:now|today|yesterday|tomorrow)\b/i,
];
const YEAR = /^(?:19|20)\d\d$/;

/** The number that a text shows, as in '100', '.5' or '$1,000'. */
function numberShownBy(text: string): string | undefined {
  const bare = text
    .replace(/[\s%\p{Sc}]|[,_](?=\d{3}(?!\d))/gu, '')
    .replace(',', '.')
    .replace(/^\+|(?<=^[+-]?)0+(?=\d)/g, '')
    .replace(/^(-?)\./, '$10.');
  return readNumber(bare) === undefined ? undefined : bare;
}

export const canBe = ({ kinds }: Shape, wanted: readonly Kind[]): boolean =>
  kinds.some((kind) => wanted.includes(kind));

const isOnly = ({ kinds }: Shape, wanted: Kind): boolean =>
  kinds.includes(wanted) && kinds.every((kind) => kind === wanted || kind === 'null');

const callOf = (node: Node): string | undefined =>
  node.type === 'Function' ? node.name : undefined;

function kindMend(subject: Operand, other: Operand): string {
  const [name, value] = [written(subject.node), written(other.node)];
  if (isOnly(subject.shape, 'array')) {
    return `write contains(${name}, ${value}) to look for an item, or length(${name}) to count them`;
  }
  if (isOnly(other.shape, 'array')) return `write contains(${value}, ${name}) to look in the list`;
  if (isOnly(subject.shape, 'string') && isOnly(other.shape, 'number')) {
    return `put text in single quotes, or write to_number(${name})`;
  }
  const text = other.node.type === 'Literal' ? other.node.value : undefined;
  return typeof text === 'string' &&
    (readNumber(text) !== undefined || /^(true|false)$/i.test(text))
    ? `write \`${text.toLowerCase()}\`, in backticks`
    : 'compare values of one kind';
}

function kindFault(subject: Operand, other: Operand): string {
  const describe = ({ node, shape }: Operand): string =>
    `${written(node)}, which is ${kindsInWords(shape.kinds)}`;
  return `compares ${describe(subject)}, with ${describe(other)}; ${kindMend(subject, other)}`;
}

/** Text that `lower()` or `upper()` cannot give, nor have as a part. */
export function caseFault(subject: Node, other: Node): string | undefined {
  const name = callOf(subject);
  if (other.type !== 'Literal' || typeof other.value !== 'string') return undefined;
  if (name !== 'lower' && name !== 'upper') return undefined;
  const cased = name === 'lower' ? other.value.toLowerCase() : other.value.toUpperCase();
  if (cased === other.value) return undefined;
  return `can never find ${written(other)} in ${name} case; write ${literalInFilter(cased)}`;
}

/** Why the two can never be equal, if they cannot. Anything may be missing, and so null. */
export function equalityFault(subject: Operand, other: Operand): string | undefined {
  const kinds = other.shape.kinds.filter((kind) => kind !== 'null');
  if (kinds.length === 0) {
    if (canBe(subject.shape, ['null'])) return undefined;
    return `compares ${written(subject.node)} with null, which it never is`;
  }
  if (!canBe(subject.shape, kinds)) return kindFault(subject, other);
  const { values } = subject.shape;
  if (!values || other.node.type !== 'Literal') return caseFault(subject.node, other.node);
  const { value } = other.node;
  // A schema's own numbers are floats.
  const plain =
    other.shape.kinds[0] === 'number' ? Number(JSON.parse(JSON.stringify(value))) : value;
  if (values.some((each) => holdsAtOnce(each, 'EQ', plain))) return undefined;
  const distinct = [...new Set(values)];
  const texts = distinct.filter((each) => typeof each === 'string');
  const meant = typeof value === 'string' ? nearestOf(texts)(value) : undefined;
  const listed = distinct.slice(0, MAX_LISTED).map(literalInFilter).join(', ');
  const mend = meant
    ? `did you mean ${literalInFilter(meant)}?`
    : `it can be ${listed}${distinct.length > MAX_LISTED ? ' and more' : ''}`;
  return `looks for ${written(other.node)}, which ${written(subject.node)} never is; ${mend}`;
}

function orderFault(subject: Operand, relation: Relation, other: Operand): string | undefined {
  const unordered = [subject, other].find(({ shape }) => !canBe(shape, ['number', 'string']));
  if (unordered) {
    const { node, shape } = unordered;
    const mend =
      node.type === 'Comparator'
        ? 'join two comparisons with &&'
        : isOnly(shape, 'array')
          ? 'use length(), max(), min() or [? ] on a list'
          : 'use == or !=';
    return `orders ${written(node)}, which is ${kindsInWords(shape.kinds)}, but only numbers and texts have an order; ${mend}`;
  }
  const limit = other.node.type === 'Literal' ? other.node.value : undefined;
  const name = written(subject.node);
  const number = typeof limit === 'string' ? numberShownBy(limit) : undefined;
  if (number !== undefined) {
    const [asNumber, asText] = [name, `to_number(${name})`].map(
      (left) => `${left} ${SIGNS[relation]} \`${number}\``,
    );
    const asTime = YEAR.test(number) ? `, or '${number}-01-01' if it is a time` : '';
    return `orders by the text ${written(other.node)}, which no number is above or below; write ${asNumber}, or ${asText} if ${name} is text${asTime}`;
  }
  const isLikeADate = typeof limit === 'string' && LIKE_A_DATE.some((form) => form.test(limit));
  if (isLikeADate && instantOf(limit) === undefined) {
    return `orders by ${written(other.node)}, which is no ISO 8601 date or time; write it like '2026-01-31' or '2026-01-31T09:00:00Z'`;
  }
  const kinds = other.shape.kinds.filter((kind) => kind === 'number' || kind === 'string');
  return canBe(subject.shape, kinds) ? undefined : kindFault(subject, other);
}

function signFault(
  { node }: Operand,
  relation: Relation,
  { node: other }: Operand,
): string | undefined {
  if (!['length', 'abs'].includes(callOf(node) ?? '') || other.type !== 'Literal') return undefined;
  const order = orderOf(other.value, 0) ?? 1;
  const isSettled = order < 0 || (order === 0 && (relation === 'GTE' || relation === 'LT'));
  if (!isSettled) return undefined;
  return `has one answer for all data, since ${written(node)} is never below zero; > \`0\` asks for more than none`;
}

/** Why a comparison has the same answer for all data, or another than it seems to have. */
export function comparisonFault(
  left: Operand,
  relation: Relation,
  right: Operand,
): string | undefined {
  if (left.node.type === 'NotExpression' && !isOnly(right.shape, 'boolean')) {
    const meant = `${written(left.node.child)} ${SIGNS[OPPOSITE[relation]]} ${written(right.node)}`;
    return `applies "!" to ${written(left.node.child)} alone, before it compares; write ${meant}`;
  }
  if (left.node.type === 'Literal' && right.node.type === 'Literal') {
    const mend =
      typeof left.node.value === 'string' ? "; a member's name takes no single quotes" : '';
    return `compares two fixed values, ${written(left.node)} and ${written(right.node)}${mend}`;
  }
  if (left.node.type === 'Literal') return comparisonFault(right, MIRRORED[relation], left);
  if (written(left.node) === written(right.node).replace(/^@\./, '')) {
    return `compares ${written(left.node)} with itself`;
  }
  const fault =
    relation === 'EQ' || relation === 'NE'
      ? equalityFault(left, right)
      : orderFault(left, relation, right);
  return fault ?? signFault(left, relation, right);
}

interface Bound {
  readonly node: Node;
  readonly subject: string;
  readonly relation: Relation;
  readonly value: unknown;
}

function boundsIn(node: Node, joint: Node['type']): Bound[] {
  if (node.type === joint && 'left' in node) {
    return [...boundsIn(node.left, joint), ...boundsIn(node.right, joint)];
  }
  if (node.type !== 'Comparator') return [];
  const isMirrored = node.left.type === 'Literal';
  const [subject, limit] = isMirrored ? [node.right, node.left] : [node.left, node.right];
  if (limit.type !== 'Literal') return [];
  const stated = isMirrored ? MIRRORED[node.name] : node.name;
  // Alternatives always hold if their opposites never hold together.
  const relation = joint === 'OrExpression' ? OPPOSITE[stated] : stated;
  return [{ node, subject: written(subject), relation, value: limit.value }];
}

function exclude(one: Bound, other: Bound): boolean {
  if (one.subject !== other.subject) return false;
  const [atOne, atOther] = [
    holdsAtOnce(one.value, other.relation, other.value),
    holdsAtOnce(other.value, one.relation, one.value),
  ];
  if (one.relation === 'EQ') return atOne === false;
  if (other.relation === 'EQ') return atOther === false;
  const areOpposed = ['GL', 'LG'].includes(`${one.relation[0]}${other.relation[0]}`);
  return areOpposed && (atOne === false || atOther === false);
}

/** Finds `a == 'x' && a == 'y'`, `a != 'x' || a != 'y'` and ranges with nothing in them. */
export function jointFault(node: Pair): string | undefined {
  const others = boundsIn(node.right, node.type);
  for (const one of boundsIn(node.left, node.type)) {
    const other = others.find((each) => exclude(one, each));
    if (!other) continue;
    const pair = `${written(one.node)} and ${written(other.node)}`;
    return node.type === 'AndExpression'
      ? `asks for both ${pair}, which never hold together; did you mean ||?`
      : `asks for either of ${pair}, one of which always holds; did you mean &&?`;
  }
  return undefined;
}
