import { createContext, Script } from 'node:vm';
import { LRUCache } from 'lru-cache';
import { OutOfSteps, type SchemaAllowance } from './allowance';
import { Automaton, NotRegular } from './automaton';

const STEPS_PER_MILLISECOND = 80_000;
const STEPS_TO_BUILD_A_STATE = 40;
const STEPS_TO_READ_A_CHARACTER = 100;

const ANCHORS = new Map([
  ['\\A', '^'],
  ['\\z', '$'],
  ['\\Z', '$'],
]);
/** Without the `u` flag these would be read as plain letters, which their author never meant. */
const FOREIGN = /\\[aeghijlmopqyCE-RT-VXY]|\\u\{|\[:[a-z]+:\]/;

/** Rewrites what other languages allow and the `u` flag does not, such as `\-` and `[\w-.]`. */
function tidy(source: string): string {
  return source.replace(/\\[dsw]-|\\./gis, (escape) => {
    if (escape.length === 3) return `${escape.slice(0, 2)}\\x2d`;
    if (!/\\[ -/:-@[-`{-~]/.test(escape)) return ANCHORS.get(escape) ?? escape;
    return `\\x${escape.charCodeAt(1).toString(16)}`;
  });
}

/** Throws a SyntaxError that says why, if the text is no pattern. */
export function readPattern(text: string): RegExp {
  const flags = text.startsWith('(?i)') ? 'i' : '';
  const source = tidy(flags ? text.slice(4) : text);
  try {
    return new RegExp(source, `${flags}u`);
  } catch (error) {
    if (FOREIGN.test(source)) throw error;
    return new RegExp(source, flags);
  }
}

interface Matcher {
  readonly size: number;
  test(text: string, allowance: SchemaAllowance): boolean;
}

const TEST = new Script('expression.test(text)');
let context: object | undefined;

/** The last resort: JavaScript's backtracking engine, stopped when the allowance is spent. */
function backtracking(expression: RegExp): Matcher {
  return {
    size: expression.source.length + 1,
    test(text, allowance) {
      const timeout = Math.ceil((allowance.left + 1) / STEPS_PER_MILLISECOND);
      const started = process.cpuUsage();
      const startedAt = performance.now();
      const globals = Object.assign((context ??= createContext()), { expression, text });
      try {
        return TEST.runInContext(globals, { timeout }) === true;
      } catch {
        allowance.left = 0;
        throw new OutOfSteps();
      } finally {
        globals.text = '';
        // The clock counts other processes' work too, and the CPU time that of other threads.
        const { user, system } = process.cpuUsage(started);
        const spent = Math.min((user + system) / 1000, performance.now() - startedAt);
        allowance.left -= spent * STEPS_PER_MILLISECOND;
      }
    },
  };
}

/** Sized in states, which take up to 500 bytes each. */
const matchers = new LRUCache<string | RegExp, Matcher>({
  maxSize: 200_000,
  sizeCalculation: ({ size }) => size,
});

function build(pattern: string | RegExp, allowance: SchemaAllowance): Matcher {
  const expression = typeof pattern === 'string' ? readPattern(pattern) : pattern;
  allowance.spend(expression.source.length * STEPS_TO_READ_A_CHARACTER);
  try {
    const automaton = new Automaton(expression);
    allowance.left -= automaton.size * STEPS_TO_BUILD_A_STATE;
    return automaton;
  } catch (error) {
    if (error instanceof NotRegular) return backtracking(expression);
    throw error;
  }
}

export function matches(
  pattern: string | RegExp,
  text: string,
  allowance: SchemaAllowance,
): boolean {
  let matcher = matchers.get(pattern);
  if (!matcher) matchers.set(pattern, (matcher = build(pattern, allowance)));
  allowance.spend(1);
  return matcher.test(text, allowance);
}
