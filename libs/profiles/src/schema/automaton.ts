import { type AST, RegExpParser } from '@eslint-community/regexpp';
import type { SchemaAllowance } from './allowance';

/** Counted repeats are written out, so `.{1,4000}` takes 8,000 states. */
const MAX_STATES = 20_000;
const STEPS_TO_ASK_THE_ENGINE = 4;
const STEPS_TO_START = 8;

/** The pattern has a backreference, or repeats too much to be written out. */
export class NotRegular extends Error {}

/** One character's test. JavaScript's own engine decides it, so `\s`, `\w` and `.` keep their meaning. */
class Characters {
  private readonly ascii = new Int8Array(128);
  private readonly expression: RegExp;

  constructor(source: string, flags: string) {
    this.expression = new RegExp(`^(?:${source})$`, flags);
  }

  has(code: number, allowance: SchemaAllowance): boolean {
    if (code < 128) {
      return (this.ascii[code] ||= this.expression.test(String.fromCharCode(code)) ? 1 : -1) > 0;
    }
    allowance.spend(STEPS_TO_ASK_THE_ENGINE);
    return this.expression.test(String.fromCodePoint(code));
  }
}

interface Search {
  readonly text: string;
  readonly allowance: SchemaAllowance;
  /** For each lookaround that was needed, the positions at which its body matches. */
  lookarounds?: Map<State, Uint8Array>;
}

type Condition = (search: Search, at: number) => boolean;

/** It reads a character, tests a condition or forks. With no `next`, the pattern has matched. */
class State {
  visitedIn = 0;

  constructor(
    public next: State | null,
    readonly fork: State | null = null,
    readonly reads: Characters | null = null,
    readonly condition: Condition | null = null,
  ) {}
}

const isWord = (text: string, at: number): boolean => /\w/.test(text.charAt(at));
const startsAnchored = ({ elements: [first] }: AST.Alternative): boolean =>
  first?.type === 'Assertion' && first.kind === 'start';

/**
 * Tests a pattern in time linear in the text, by following all its ways at once (Thompson's
 * construction). RE2 does the same but has no lookarounds, and cannot be charged for its work.
 */
export class Automaton {
  size = 1;
  private round = 0;
  private readonly characters = new Map<string, Characters>();
  private readonly unicode: boolean;
  private readonly anchored: boolean;
  private readonly start: State;

  constructor(private readonly expression: RegExp) {
    const { source, unicode } = expression;
    const { alternatives } = new RegExpParser().parsePattern(source, 0, source.length, { unicode });
    this.unicode = unicode;
    this.anchored = alternatives.every(startsAnchored);
    this.start = this.either(alternatives, new State(null), false);
  }

  test(text: string, allowance: SchemaAllowance): boolean {
    return this.scan(this.start, { text, allowance }, false);
  }

  /** Starts a match at every position. With `ends` it marks where each one ends, and goes on. */
  private scan(start: State, search: Search, backward: boolean, ends?: Uint8Array): boolean {
    const { text, allowance } = search;
    const restarts = ends !== undefined || !this.anchored;
    const last = backward ? 0 : text.length;
    let [current, following]: [State[], State[]] = [[start], []];
    allowance.spend(STEPS_TO_START);
    for (let at = text.length - last; current.length > 0;) {
      const code = at === last ? -1 : this.codeAt(text, at, backward);
      const round = ++this.round;
      let steps = 0;
      for (let state = current.pop(); state; state = current.pop()) {
        if (state.visitedIn === round) continue;
        state.visitedIn = round;
        steps++;
        if (state.next === null) {
          if (!ends) return true;
          ends[at] = 1;
        } else if (state.reads !== null) {
          if (code >= 0 && state.reads.has(code, allowance)) following.push(state.next);
        } else if (state.condition === null || state.condition(search, at)) {
          current.push(state.next);
          if (state.fork !== null) current.push(state.fork);
        }
      }
      allowance.spend(steps);
      if (code < 0) break;
      if (restarts) following.push(start);
      at += (code > 0xffff ? 2 : 1) * (backward ? -1 : 1);
      const emptied = current;
      current = following;
      following = emptied;
    }
    return false;
  }

  private codeAt(text: string, at: number, backward: boolean): number {
    const pair = this.unicode ? (text.codePointAt(backward ? at - 2 : at) ?? 0) : 0;
    return pair > 0xffff ? pair : text.charCodeAt(backward ? at - 1 : at);
  }

  private either(alternatives: readonly AST.Alternative[], next: State, backward: boolean): State {
    return alternatives
      .map(({ elements }) =>
        (backward ? elements : elements.toReversed()).reduce(
          (rest, element) => this.element(element, rest, backward),
          next,
        ),
      )
      .reduce((others, way) => new State(way, others));
  }

  private element(node: AST.Element, next: State, backward: boolean): State {
    if (++this.size > MAX_STATES || node.type === 'Backreference') throw new NotRegular();
    switch (node.type) {
      case 'Group':
      case 'CapturingGroup':
        if (node.type === 'Group' && node.modifiers) throw new NotRegular();
        this.size += node.alternatives.length - 1;
        return this.either(node.alternatives, next, backward);
      case 'Quantifier':
        return this.repeat(node, next, backward);
      case 'Assertion':
        return new State(next, null, null, this.condition(node));
      default: {
        const set =
          this.characters.get(node.raw) ?? new Characters(node.raw, this.expression.flags);
        this.characters.set(node.raw, set);
        return new State(next, null, set);
      }
    }
  }

  private repeat({ element, min, max }: AST.Quantifier, next: State, backward: boolean): State {
    let start = next;
    if (max === Infinity) {
      start = new State(null, next);
      start.next = this.element(element, start, backward);
    } else {
      for (let count = min; count < max; count++, this.size++) {
        start = new State(this.element(element, start, backward), next);
      }
    }
    for (let count = 0; count < min; count++) start = this.element(element, start, backward);
    return start;
  }

  private condition(node: AST.Assertion): Condition {
    if (node.kind === 'word') {
      return ({ text, allowance }, at) => {
        allowance.spend(STEPS_TO_ASK_THE_ENGINE);
        return (isWord(text, at - 1) !== isWord(text, at)) !== node.negate;
      };
    }
    if (!('alternatives' in node)) {
      return node.kind === 'start' ? (_, at) => at === 0 : ({ text }, at) => at === text.length;
    }
    // One pass answers a lookaround for every position: a lookahead's runs from the end.
    const backward = node.kind === 'lookahead';
    const body = this.either(node.alternatives, new State(null), backward);
    const { negate } = node;
    return (search, at) => {
      let ends = search.lookarounds?.get(body);
      if (!ends) {
        ends = new Uint8Array(search.text.length + 1);
        this.scan(body, search, backward, ends);
        (search.lookarounds ??= new Map()).set(body, ends);
      }
      return (ends[at] === 1) !== negate;
    };
  }
}
