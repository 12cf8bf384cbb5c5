import type { Kind } from '@hookjet/profiles';
import { Decimal } from './filter-numbers';
import type { Node } from './filter-syntax';
import type { Relation } from './filter-values';

export const SIGNS: Record<Relation, string> = {
  EQ: '==',
  NE: '!=',
  GT: '>',
  GTE: '>=',
  LT: '<',
  LTE: '<=',
};

const KIND_NAMES: Record<Kind, string> = {
  null: 'null',
  boolean: 'true or false',
  number: 'a number',
  string: 'text',
  array: 'a list',
  object: 'an object',
};

export function kindsInWords(kinds: readonly Kind[]): string {
  const named = kinds.length > 1 ? kinds.filter((kind) => kind !== 'null') : kinds;
  return named.map((kind) => KIND_NAMES[kind]).join(' or ');
}

export const nameInFilter = (name: string): string =>
  /^[a-z_]\w*$/i.test(name) ? name : JSON.stringify(name);

export function literalInFilter(value: unknown): string {
  if (typeof value === 'string') return `'${value.replace(/['\\]/g, '\\$&')}'`;
  if (Array.isArray(value)) return `[${value.map(literalInFilter).join(', ')}]`;
  return `\`${value instanceof Decimal ? value.toJSON().replace(/e0$/, '') : JSON.stringify(value)}\``;
}

const isCompound = ({ type }: Node): boolean =>
  /^(Or|And)Expression$|^Comparator$|^Pipe$/.test(type);
const operand = (node: Node): string => (isCompound(node) ? `(${written(node)})` : written(node));
const onward = (node: Node): string => written(node).replace(/^(?=[^[])/, '.');

/** Part of a filter as text again, for a refusal to quote. */
export function written(node: Node): string {
  switch (node.type) {
    case 'Literal':
      return literalInFilter(node.value);
    case 'Field':
      return nameInFilter(node.name);
    case 'Current':
      return '@';
    case 'Index':
      return `[${node.value}]`;
    case 'Slice':
      return `[${node.start ?? ''}:${node.stop ?? ''}${node.step === null ? '' : `:${node.step}`}]`;
    case 'Subexpression':
    case 'IndexExpression':
      return operand(node.left) + onward(node.right);
    case 'Flatten':
      return `${operand(node.child)}[]`;
    case 'Projection':
      return written(node.left).replace(/(?<!\[\]|:-?\d*\])$/, '[*]') + onward(node.right);
    case 'ValueProjection':
      return `${operand(node.left).replace(/.$/, '$&.')}*${onward(node.right)}`;
    case 'FilterProjection':
      return `${operand(node.left)}[?${written(node.condition)}]${onward(node.right)}`;
    case 'Comparator':
      return `${operand(node.left)} ${SIGNS[node.name]} ${operand(node.right)}`;
    case 'Pipe':
      return `${written(node.left)} | ${written(node.right)}`;
    case 'OrExpression':
      return `${operand(node.left)} || ${operand(node.right)}`;
    case 'AndExpression':
      return `${operand(node.left)} && ${operand(node.right)}`;
    case 'NotExpression':
      return `!${operand(node.child)}`;
    case 'Function':
      return `${node.name}(${node.children.map(written).join(', ')})`;
    default:
      return '';
  }
}
