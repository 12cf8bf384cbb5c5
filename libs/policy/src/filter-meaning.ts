import { ANYTHING, type Kind, nearestOf, type Shape } from '@hookjet/profiles';
import {
  canBe,
  caseFault,
  comparisonFault,
  equalityFault,
  jointFault,
  type Operand,
} from './filter-comparisons';
import { type FilterFunction, FUNCTIONS } from './filter-functions';
import { indexFault, pipeFault } from './filter-grouping';
import { type Node, type NodeOf, type Pair, startOf } from './filter-syntax';
import { typeOf } from './filter-values';
import { kindsInWords, literalInFilter, nameInFilter, written } from './filter-wording';

const MAX_LISTED = 12;
const TYPE_MEMBERS = ['type', 'event', 'event_type'];
/** How other languages write the three fixed values. */
const CONSTANTS = new Map([
  ['true', 'true'],
  ['false', 'false'],
  ...['null', 'none', 'nil', 'undefined'].map((word) => [word, 'null'] as const),
]);

class Slip extends Error {}

function refuse(fault: string | undefined): void {
  if (fault !== undefined) throw new Slip(fault);
}

const ofKinds = (kinds: readonly Kind[]): Shape => ({ ...ANYTHING, kinds });
const orMissing = (shape: Shape): Shape => ({
  ...shape,
  kinds: [...new Set([...shape.kinds, 'null' as const])],
});
const listOf = (item: Shape): Shape => ({ ...ofKinds(['array', 'null']), item: () => item });
const anyOf = (shapes: readonly Shape[]): Shape =>
  ofKinds([...new Set(shapes.flatMap(({ kinds }) => kinds))]);
const FLAG = ofKinds(['boolean']);

function literalShape(value: unknown): Shape {
  const item = (): Shape => (Array.isArray(value) ? anyOf(value.map(literalShape)) : ANYTHING);
  return { ...ofKinds([typeOf(value)]), item };
}

/** The value that part of a filter starts from. */
interface Place {
  readonly shape: Shape;
  /** How a refusal names it. */
  readonly name: string;
  /** Whether the path began with `@`, which says that its names are meant. */
  readonly isMeant?: boolean;
}

/** Follows a filter over the shape of the data, and throws at what cannot mean what it reads as. */
class Reader {
  readonly top: Place;

  constructor(
    private readonly data: Shape,
    private readonly types: readonly string[],
  ) {
    this.top = { shape: data, name: 'the data' };
  }

  condition(node: Node, place: Place, isNegated = false): void {
    if (node.type === 'AndExpression' || node.type === 'OrExpression') {
      this.condition(node.left, place);
      this.condition(node.right, place);
      return refuse(jointFault(node));
    }
    if (node.type === 'Literal') {
      const mend = "each side of || and && is a whole comparison, as in a == 'x' || a == 'y'";
      refuse(`has the fixed value ${written(node)} where a condition belongs; ${mend}`);
    }
    if (this.read(node, place).kinds.join() === 'number') {
      const mend = `${written(node)} ${isNegated ? '==' : '>'} \`0\``;
      refuse(`takes a number for a condition, but zero counts as true; write ${mend}`);
    }
  }

  private read(node: Node, place: Place): Shape {
    switch (node.type) {
      case 'Literal':
        return literalShape(node.value);
      case 'Field':
        return this.member(node.name, place);
      case 'Index':
        return orMissing(this.items(place));
      case 'Slice':
        return canBe(place.shape, ['string'])
          ? { ...place.shape, values: undefined }
          : listOf(this.items(place));
      case 'Subexpression':
        return orMissing(this.read(node.right, this.after(node.left, place, node.right)));
      case 'IndexExpression':
        return this.read(node.right, this.after(node.left, place));
      case 'Pipe': {
        refuse(pipeFault(node));
        const next = this.after(node.left, place);
        if (
          ['Comparator', 'NotExpression'].includes(node.left.type) ||
          next.shape.kinds.join() === 'boolean'
        ) {
          refuse('has "|", which hands a result on; write || for "or"');
        }
        return this.read(node.right, next);
      }
      case 'Flatten': {
        const item = this.items(this.after(node.child, place));
        return listOf(canBe(item, ['array']) ? ANYTHING : item);
      }
      case 'Projection':
      case 'ValueProjection':
      case 'FilterProjection':
        return this.projection(node, place);
      case 'Comparator':
        return this.comparison(node, place);
      case 'NotExpression':
        this.condition(node.child, place, true);
        return FLAG;
      case 'AndExpression':
      case 'OrExpression':
        if (node.left.type === 'Literal') {
          refuse(
            `always takes one side of ${written(node)}; to allow several values, write contains(['x', 'y'], a)`,
          );
        }
        return anyOf([this.read(node.left, place), this.read(node.right, place)]);
      case 'Function':
        return this.call(node, place);
      default:
        return place.shape;
    }
  }

  /** Where the path stands once it has come through `node`. */
  private after(node: Node, place: Place, next?: Node): Place {
    if (node.type === 'Identity') return place;
    if (node.type === 'Current') return { ...place, isMeant: true };
    if (place === this.top && written(node) === 'data' && !this.data.member('data')) {
      const mend = next ? `write ${written(next)}` : 'leave that out';
      refuse(
        `starts with "data", but it runs on the data itself; ${mend}, or @.data for a member of that name`,
      );
    }
    const isMeant = place.isMeant || startOf(node).type === 'Current';
    return { shape: this.read(node, place), name: written(node), isMeant };
  }

  private member(name: string, place: Place): Shape {
    const { shape, isMeant } = place;
    const word = nameInFilter(name);
    if (!canBe(shape, ['object'])) {
      const inList =
        name === 'length'
          ? `length(${place.name})`
          : `${place.name}[*].${word} or ${place.name}[0].${word}`;
      const mend = canBe(shape, ['array']) ? `; write ${inList}` : '';
      refuse(`looks for ${word} in ${place.name}, which is ${kindsInWords(shape.kinds)}${mend}`);
    }
    const known = shape.member(name);
    if (known) return orMissing(known);
    // Additions join the data at its top level, whatever its schema says.
    const isClosed = shape.others === 'forbidden' && shape !== this.data;
    if (isMeant && !isClosed) return ANYTHING;
    const onPurpose = isClosed
      ? ''
      : ' For a member that is really so named, start the path with "@."';
    const constant = CONSTANTS.get(name.toLowerCase());
    if (constant && place === this.top) {
      refuse(
        `reads ${word} as a member's name; put the value in backticks: \`${constant}\`, or write @.${word} for a member`,
      );
    }
    if (/^[a-z_]\w*(\.[a-z_]\w*)+$/i.test(name) && shape.member(name.split('.')[0] ?? '')) {
      refuse(`reads ${word} as one name; write ${name} without the quotes`);
    }
    const names = shape.names();
    const meant = nearestOf(names)(name);
    if (meant === undefined && shape.others === 'expected') return ANYTHING;
    const listed =
      names.slice(0, MAX_LISTED).join(', ') + (names.length > MAX_LISTED ? ' and more' : '');
    const mend = meant === undefined ? `it has ${listed}.` : `did you mean ${nameInFilter(meant)}?`;
    throw new Slip(
      `names ${word}, which the schema of ${place.name} does not have; ${mend}${onPurpose}`,
    );
  }

  private items({ shape, name }: Place): Shape {
    if (!canBe(shape, ['array']))
      refuse(`takes ${name} for a list, but it is ${kindsInWords(shape.kinds)}`);
    return shape.item();
  }

  private projection(node: Pair, place: Place): Shape {
    refuse(indexFault(node));
    const from = this.after(node.left, place);
    const isSlice = node.left.type === 'IndexExpression' && node.left.right.type === 'Slice';
    if (node.type === 'Projection' && isSlice && canBe(from.shape, ['string'])) {
      this.read(node.right, { ...from, shape: ANYTHING });
      return ANYTHING;
    }
    if (node.type === 'ValueProjection' && !canBe(from.shape, ['object'])) {
      refuse(
        `takes ${from.name} for an object, but it is ${kindsInWords(from.shape.kinds)}; [*] goes through a list`,
      );
    }
    const shape = node.type === 'ValueProjection' ? ANYTHING : this.items(from);
    const item = { shape, name: `an item of ${from.name}`, isMeant: from.isMeant };
    if (node.type === 'FilterProjection') this.condition(node.condition, item);
    return listOf(this.read(node.right, item));
  }

  /** A word where a value is expected is taken for a slip, unless the schema has such a member. */
  private value(node: Node, place: Place, mayBeDotted = false): Operand {
    const start = startOf(node);
    const isWord = node.type === 'Field' || (mayBeDotted && /^\w+(\.\w+)+$/.test(written(node)));
    if (isWord && start.type === 'Field' && !place.shape.member(start.name)) {
      const text = node.type === 'Field' ? node.name : written(node);
      const constant = CONSTANTS.get(text.toLowerCase());
      const mend = constant
        ? `put the value in backticks: \`${constant}\``
        : `put text in single quotes: ${literalInFilter(text)}`;
      refuse(
        `reads ${written(node)} as a member's name; ${mend}, or write @.${written(node)} for a member`,
      );
    }
    return this.operand(node, place);
  }

  private operand(node: Node, place: Place): Operand {
    return { node, shape: this.read(node, place) };
  }

  private comparison({ left, name, right }: NodeOf<'Comparator'>, place: Place): Shape {
    // What follows this `!` may be no condition, if the `!` was meant for the whole comparison.
    const isNegated = left.type === 'NotExpression';
    const { shape } = this.operand(isNegated ? left.child : left, place);
    const subject = { node: left, shape: isNegated ? FLAG : shape };
    // `status != previous.status` plainly compares two members.
    const mayBeDotted =
      left.type === 'Field' &&
      (name === 'EQ' || name === 'NE') &&
      !written(right).endsWith(`.${left.name}`);
    const other =
      left.type === 'Literal' ? this.operand(right, place) : this.value(right, place, mayBeDotted);
    refuse(comparisonFault(subject, name, other));
    const isEnvelope =
      place === this.top &&
      left.type === 'Field' &&
      TYPE_MEMBERS.includes(left.name) &&
      !this.data.member(left.name);
    if (isEnvelope && right.type === 'Literal' && this.types.includes(right.value as string)) {
      refuse(
        `cannot see the event's type, only its data; choose types in event_types, or write @.${written(left)} for a member`,
      );
    }
    return FLAG;
  }

  private call(node: NodeOf<'Function'>, place: Place): Shape {
    const { name, children } = node;
    const known = FUNCTIONS.get(name) as FilterFunction;
    const isSearch = known.takes.length === 2;
    const [first, second] = children;
    if (children.every(({ type }) => type === 'Literal')) {
      refuse(`gives ${name}() only fixed values; a member's name takes no single quotes`);
    }
    if (
      isSearch &&
      first?.type === 'Literal' &&
      typeof first.value === 'string' &&
      second &&
      startOf(second).type === 'Field'
    ) {
      const [part, whole] = [written(first), written(second)];
      refuse(
        `looks for ${whole} inside ${part}; write ${name}(${whole}, ${part}), or @.${whole} if that is meant`,
      );
    }
    const operands = children.map((child, index) =>
      isSearch && index === 1 && first?.type !== 'Literal'
        ? this.value(child, place, name !== 'contains' && first?.type === 'Field')
        : this.operand(child, place),
    );
    for (const [index, { node: given, shape }] of operands.entries()) {
      const wanted = known.takes[index] ?? ANYTHING.kinds;
      if (!canBe(shape, wanted)) {
        refuse(
          `gives ${name}() ${written(given)}, which is ${kindsInWords(shape.kinds)}, where it takes ${kindsInWords(wanted)}`,
        );
      }
      if (known.items && !canBe(shape.item(), known.items)) {
        refuse(
          `gives ${name}() the list ${written(given)}, each item of which must be ${kindsInWords(known.items)}`,
        );
      }
    }
    const [whole, part] = operands;
    if (isSearch && whole && part) refuse(searchFault(whole, part));
    if (name === 'type') return { ...ofKinds(known.gives), values: ANYTHING.kinds };
    return name === 'keys' ? listOf(ofKinds(['string'])) : ofKinds(known.gives);
  }
}

/** For `contains`, `starts_with` and `ends_with`. */
function searchFault(whole: Operand, part: Operand): string | undefined {
  const [name, sought] = [written(whole.node), written(part.node)];
  if (whole.node.type === 'Literal' && Array.isArray(whole.node.value)) {
    const faults = whole.node.value.map((value) =>
      equalityFault(part, { node: { type: 'Literal', value }, shape: literalShape(value) }),
    );
    return faults.length === 0 ? 'looks in an empty list' : faults.find(Boolean);
  }
  if (!canBe(whole.shape, ['string'])) {
    const item: Node = {
      type: 'IndexExpression',
      left: whole.node,
      right: { type: 'Index', value: 0 },
    };
    return equalityFault({ node: item, shape: orMissing(whole.shape.item()) }, part);
  }
  if (sought.startsWith('[') && part.node.type === 'Literal') {
    return `looks for the whole list ${sought} as one item; write a contains() for each, joined by || or &&`;
  }
  if (canBe(whole.shape, ['array'])) return undefined;
  if (!canBe(part.shape, ['string']))
    return `looks for ${sought} in the text ${name}; put text in single quotes`;
  return caseFault(whole.node, part.node);
}

/** Why a valid filter would silently do something else than it says. `types` are known type names. */
export function meaningFault(
  filter: Node,
  data: Shape,
  types: readonly string[],
): string | undefined {
  const reader = new Reader(data, types);
  try {
    reader.condition(filter, reader.top);
    return undefined;
  } catch (error) {
    if (error instanceof Slip) return error.message;
    throw error;
  }
}
