import { ANYTHING, type Kind } from '@hookjet/profiles';
import {
  absoluteOf,
  averageOf,
  isNumeric,
  type Numeric,
  readNumber,
  roundedTo,
  type Spend,
  sumOf,
} from './filter-numbers';
import { isEqual, type Members, orderOf, typeOf } from './filter-values';

export interface FilterFunction {
  /** The kinds that each argument may have. */
  readonly takes: readonly (readonly Kind[])[];
  /** Whether its one argument can be repeated. */
  readonly repeats?: boolean;
  /** The kinds of a list's items, which must all be of one. */
  readonly items?: readonly Kind[];
  readonly gives: readonly Kind[];
  readonly call: (values: never, spend: Spend) => unknown;
}

const ANY = ANYTHING.kinds;
const NUMBER: Kind[] = ['number'];
const TEXT: Kind[] = ['string'];
const LIST: Kind[] = ['array'];
const FLAG: Kind[] = ['boolean'];
const ORDERED: Kind[] = ['number', 'string'];
const STEPS_TO_ORDER_TEXTS = 10;

const ofNumber = (call: (value: Numeric, spend: Spend) => Numeric): FilterFunction => ({
  takes: [NUMBER],
  gives: NUMBER,
  call: ([value]: [Numeric], spend) => call(value, spend),
});

const extreme = (direction: 1 | -1): FilterFunction => ({
  takes: [LIST],
  items: ORDERED,
  gives: [...ORDERED, 'null'],
  call: ([items]: [unknown[]], spend) => {
    if (typeof items[0] === 'string') spend(items.length * STEPS_TO_ORDER_TEXTS);
    return items.reduce(
      (best, item) => ((orderOf(item, best) ?? 0) * direction > 0 ? item : best),
      items[0] ?? null,
    );
  },
});

function contains([whole, part]: [unknown[] | string, unknown]): boolean | null {
  if (typeof whole !== 'string') return whole.some((item) => isEqual(item, part));
  return typeof part === 'string' ? whole.includes(part) : null;
}

function lengthOf([value]: [string | unknown[] | Members]): number {
  if (typeof value === 'string') return [...value].length;
  return (Array.isArray(value) ? value : Object.keys(value)).length;
}

function toNumber([value]: [unknown]): Numeric | null {
  if (typeof value !== 'string') return isNumeric(value) ? value : null;
  const text = value.trim();
  return readNumber(text) ?? (text && Number.isFinite(Number(text)) ? Number(text) : null);
}

/** JMESPath's functions that only select or reduce, on exact numbers. */
export const FUNCTIONS: ReadonlyMap<string, FilterFunction> = new Map(
  Object.entries<FilterFunction>({
    abs: ofNumber(absoluteOf),
    avg: {
      takes: [LIST],
      items: NUMBER,
      gives: ['number', 'null'],
      call: ([items]: [Numeric[]], spend) => (items.length > 0 ? averageOf(items, spend) : null),
    },
    ceil: ofNumber((value, spend) => roundedTo(1, value, spend)),
    contains: { takes: [['array', 'string'], ANY], gives: FLAG, call: contains },
    ends_with: {
      takes: [TEXT, TEXT],
      gives: FLAG,
      call: ([text, end]: [string, string]) => text.endsWith(end),
    },
    floor: ofNumber((value, spend) => roundedTo(-1, value, spend)),
    keys: { takes: [['object']], gives: LIST, call: ([object]: [Members]) => Object.keys(object) },
    length: { takes: [['string', 'array', 'object']], gives: NUMBER, call: lengthOf },
    lower: { takes: [TEXT], gives: TEXT, call: ([text]: [string]) => text.toLowerCase() },
    max: extreme(1),
    min: extreme(-1),
    not_null: {
      takes: [ANY],
      repeats: true,
      gives: ANY,
      call: (values: unknown[]) => values.find((value) => value !== null) ?? null,
    },
    starts_with: {
      takes: [TEXT, TEXT],
      gives: FLAG,
      call: ([text, start]: [string, string]) => text.startsWith(start),
    },
    sum: {
      takes: [LIST],
      items: NUMBER,
      gives: NUMBER,
      call: ([items]: [Numeric[]], spend) => sumOf(items, spend),
    },
    to_number: { takes: [ANY], gives: ['number', 'null'], call: toNumber },
    type: { takes: [ANY], gives: TEXT, call: ([value]: [unknown]) => typeOf(value) },
    upper: { takes: [TEXT], gives: TEXT, call: ([text]: [string]) => text.toUpperCase() },
    values: {
      takes: [['object']],
      gives: LIST,
      call: ([object]: [Members]) => Object.values(object),
    },
  }),
);

export function accepts({ takes, items }: FilterFunction, values: readonly unknown[]): boolean {
  if (!takes.every((kinds, index) => kinds.includes(typeOf(values[index])))) return false;
  const list = values[0] as unknown[];
  return items?.some((kind) => list.every((item) => typeOf(item) === kind)) ?? true;
}
