import { accepts, areAllOf, FUNCTIONS } from './filter-functions';
import { flattened, slice } from './filter-lists';
import { Decimal } from './filter-numbers';
import { Steps, type Work } from './filter-steps';
import { type Node, type NodeOf, type Pair, parseFilter } from './filter-syntax';
import { charactersOf, joined, stepsToRead } from './filter-texts';
import { hasMembers, holds, isTrue, valuesOf } from './filter-values';

/**
 * Takes data from `parseFilterData`, which must not change afterwards. It yields after each
 * millisecond or so of work, and so never on small data.
 */
export type Filter = (data: unknown) => Generator<void, boolean>;

const STEPS_PER_NODE = 2;
const STEPS_TO_THROW = 100;
/** The lengths that a text can have if it is made from one in the filter, and is worth sharing. */
const [SHORTEST_SHARED, LONGEST_SHARED] = [48, 4096];
const MOST_SHARED = 4096;

const WRONG_KIND = new Error('A function got the wrong kind of value');

/**
 * A node's value if it takes one step. `glance() ?? visit()` spares most nodes the cost of a
 * generator; `visit` alone gives the same.
 */
function glance(node: Node, value: unknown): unknown {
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
    default:
      return undefined;
  }
}

/** One run of a filter. The library's interpreter has only floats, and cannot order texts or pause. */
class Evaluation extends Steps {
  private shared?: Map<string, string>;

  *verdict(node: Node, data: unknown): Work<boolean> {
    try {
      return isTrue(glance(node, data) ?? (yield* this.visit(node, data)), this);
    } catch (error) {
      this.passOver(error);
      return false;
    }
  }

  private visit(node: Node, value: unknown): Work<unknown> {
    this.spend(STEPS_PER_NODE);
    switch (node.type) {
      case 'Subexpression':
      case 'IndexExpression':
      case 'Pipe':
        return this.follow(node, value);
      case 'Slice':
        return this.slice(node, value);
      case 'Flatten':
        return this.flatten(node.child, value);
      case 'Projection':
      case 'ValueProjection':
      case 'FilterProjection':
        return this.project(node, value);
      case 'Comparator':
        return this.compare(node, value);
      case 'OrExpression':
        return this.either(node, value);
      case 'AndExpression':
        return this.both(node, value);
      case 'NotExpression':
        return this.negate(node.child, value);
      case 'Function':
        return this.call(node, value);
      default:
        return this.select(node, value);
    }
  }

  private *select(node: Node, value: unknown): Work<unknown> {
    const selected = glance(node, value);
    if (selected === undefined) throw new Error(`A filter cannot have a ${node.type}`);
    if (this.endTurn()) yield;
    return selected;
  }

  private *follow({ type, left, right }: Pair, value: unknown): Work<unknown> {
    const found = glance(left, value) ?? (yield* this.visit(left, value));
    if (found === null && type === 'Subexpression') return null;
    return glance(right, found) ?? (yield* this.visit(right, found));
  }

  private *slice(node: NodeOf<'Slice'>, value: unknown): Work<unknown> {
    if (Array.isArray(value)) return yield* slice<unknown>(value, node, this);
    if (typeof value !== 'string') return null;
    return yield* joined(yield* slice(yield* charactersOf(value, this), node, this), this);
  }

  private *flatten(child: Node, value: unknown): Work<unknown> {
    const list = yield* this.visit(child, value);
    return Array.isArray(list) ? yield* flattened(list, this) : null;
  }

  private *project(node: Pair, value: unknown): Work<unknown> {
    const { left, right } = node;
    let items = glance(left, value) ?? (yield* this.visit(left, value));
    if (node.type === 'ValueProjection') {
      items = hasMembers(items) ? yield* valuesOf(items, this) : null;
    } else if (node.type === 'Projection' && typeof items === 'string') {
      const isSlice = left.type === 'IndexExpression' && left.right.type === 'Slice';
      if (isSlice) return yield* this.visit(right, items);
    }
    if (!Array.isArray(items)) return null;
    const condition = node.type === 'FilterProjection' ? node.condition : undefined;
    const results: unknown[] = [];
    for (let at = 0; at < items.length; at++) {
      const item: unknown = items[at];
      if (this.endTurn()) yield;
      try {
        if (condition && !isTrue(yield* this.visit(condition, item), this)) continue;
      } catch (error) {
        this.passOver(error);
        continue;
      }
      const result = glance(right, item) ?? (yield* this.visit(right, item));
      if (result !== null) results.push(this.share(result));
    }
    return results;
  }

  private *compare(node: NodeOf<'Comparator'>, value: unknown): Work<unknown> {
    const left = glance(node.left, value) ?? (yield* this.visit(node.left, value));
    const right = glance(node.right, value) ?? (yield* this.visit(node.right, value));
    const held = holds(left, node.name, right, this);
    if (this.endTurn()) yield;
    return typeof held === 'boolean' || held === null ? held : yield* held;
  }

  private *either({ left, right }: Pair, value: unknown): Work<unknown> {
    try {
      const first = yield* this.visit(left, value);
      if (isTrue(first, this)) return first;
    } catch (error) {
      this.passOver(error);
    }
    return yield* this.visit(right, value);
  }

  private *both({ left, right }: Pair, value: unknown): Work<unknown> {
    const first = yield* this.visit(left, value);
    return isTrue(first, this) ? yield* this.visit(right, value) : first;
  }

  private *negate(child: Node, value: unknown): Work<unknown> {
    return !isTrue(glance(child, value) ?? (yield* this.visit(child, value)), this);
  }

  private *call({ name, children }: NodeOf<'Function'>, value: unknown): Work<unknown> {
    const values: unknown[] = [];
    for (const child of children) {
      values.push(glance(child, value) ?? (yield* this.visit(child, value)));
    }
    if (this.endTurn(values.length)) yield;
    const known = FUNCTIONS.get(name);
    if (!known || !accepts(known, values)) throw WRONG_KIND;
    if (known.items && !(yield* areAllOf(known.items, values[0] as unknown[], this))) {
      throw WRONG_KIND;
    }
    return 'work' in known
      ? yield* known.work(values as never, this)
      : known.call(values as never, this);
  }

  /** If one alternative or one item cannot be judged, another may still match. */
  private passOver(error: unknown): void {
    if (error !== WRONG_KIND) throw error;
    this.spend(STEPS_TO_THROW);
  }

  /** Keeps one of equal results, or `list[*].upper(note || 'a long text')` could fill the memory. */
  private share(result: unknown): unknown {
    const text = result instanceof Decimal ? result.digits : result;
    if (typeof text !== 'string') return result;
    if (text.length < SHORTEST_SHARED || text.length > LONGEST_SHARED) return result;
    this.spend(stepsToRead(text));
    if (!this.shared || this.shared.size >= MOST_SHARED) this.shared = new Map();
    const earlier = this.shared.get(text);
    if (earlier === undefined) this.shared.set(text, text);
    const kept = earlier ?? text;
    return result instanceof Decimal ? new Decimal(result.sign, kept, result.exponent) : kept;
  }
}

/** For text that `checkFilter` has passed, in any release. Data that it cannot work on does not match. */
export function compileFilter(text: string): Filter {
  const expression = parseFilter(text);
  return (data) => new Evaluation().verdict(expression, data);
}
