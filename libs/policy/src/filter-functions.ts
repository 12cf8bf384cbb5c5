import { ANYTHING, type Kind } from '@hookjet/profiles';
import { absoluteOf, averageOf, roundedTo, sumOf } from './filter-arithmetic';
import { extremeOf, hasItem } from './filter-lists';
import { Decimal, isNumeric, type Numeric, readNumber, STEPS_TO_CONVERT } from './filter-numbers';
import type { Steps, Work } from './filter-steps';
import { countCharacters, hasPart, inLowerCase, inUpperCase, stepsToRead } from './filter-texts';
import { type Members, namesOf, typeOf, valuesOf } from './filter-values';

interface Signature {
  /** The kinds that each argument may have. */
  readonly takes: readonly (readonly Kind[])[];
  /** Whether its one argument can be repeated. */
  readonly repeats?: boolean;
  /** The kinds of a list's items, which must all be of one. */
  readonly items?: readonly Kind[];
  readonly gives: readonly Kind[];
}

/** One that may take long has `work`, which can pause, in place of `call`. */
export type FilterFunction = Signature &
  (
    | { readonly call: (values: never, steps: Steps) => unknown }
    | { readonly work: (values: never, steps: Steps) => Work<unknown> }
  );

const ANY = ANYTHING.kinds;
const NUMBER: Kind[] = ['number'];
const TEXT: Kind[] = ['string'];
const LIST: Kind[] = ['array'];
const FLAG: Kind[] = ['boolean'];
const ORDERED: Kind[] = ['number', 'string'];

const ofNumber = (call: (value: Numeric) => Numeric): FilterFunction => ({
  takes: [NUMBER],
  gives: NUMBER,
  call: ([value]: [Numeric], steps: Steps) => {
    if (value instanceof Decimal) steps.spend(STEPS_TO_CONVERT + value.digits.length);
    return call(value);
  },
});

const ofText = (work: (text: string, steps: Steps) => Work<string>): FilterFunction => ({
  takes: [TEXT],
  gives: TEXT,
  work: ([text]: [string], steps: Steps) => work(text, steps),
});

const ofTextAndPart = (call: (text: string, part: string) => boolean): FilterFunction => ({
  takes: [TEXT, TEXT],
  gives: FLAG,
  call: ([text, part]: [string, string], steps: Steps) => {
    steps.spend(stepsToRead(part));
    return call(text, part);
  },
});

const ofNumbers = (
  work: (items: Numeric[], steps: Steps) => Work<unknown>,
  gives: Kind[],
): FilterFunction => ({
  takes: [LIST],
  items: NUMBER,
  gives,
  work: ([items]: [Numeric[]], steps: Steps) => work(items, steps),
});

const extreme = (direction: 1 | -1): FilterFunction => ({
  takes: [LIST],
  items: ORDERED,
  gives: [...ORDERED, 'null'],
  work: ([items]: [unknown[]], steps: Steps) => extremeOf(items, direction, steps),
});

function* contains(
  [whole, part]: [unknown[] | string, unknown],
  steps: Steps,
): Work<boolean | null> {
  if (typeof whole !== 'string') return yield* hasItem(whole, part, steps);
  return typeof part === 'string' ? yield* hasPart(whole, part, steps) : null;
}

function* lengthOf([value]: [string | unknown[] | Members], steps: Steps): Work<number> {
  if (typeof value === 'string') return yield* countCharacters(value, steps);
  return (Array.isArray(value) ? value : namesOf(value, steps)).length;
}

function toNumber([value]: [unknown], steps: Steps): Numeric | null {
  if (typeof value !== 'string') return isNumeric(value) ? value : null;
  steps.spend(2 * STEPS_TO_CONVERT + value.length);
  const text = value.trim();
  return readNumber(text) ?? (text && Number.isFinite(Number(text)) ? Number(text) : null);
}

/** JMESPath's functions that only select or reduce, on exact numbers. */
export const FUNCTIONS: ReadonlyMap<string, FilterFunction> = new Map(
  Object.entries<FilterFunction>({
    abs: ofNumber(absoluteOf),
    avg: ofNumbers(averageOf, ['number', 'null']),
    ceil: ofNumber((value) => roundedTo(1, value)),
    contains: { takes: [['array', 'string'], ANY], gives: FLAG, work: contains },
    ends_with: ofTextAndPart((text, end) => text.endsWith(end)),
    floor: ofNumber((value) => roundedTo(-1, value)),
    keys: {
      takes: [['object']],
      gives: LIST,
      call: ([object]: [Members], steps: Steps) => namesOf(object, steps),
    },
    length: { takes: [['string', 'array', 'object']], gives: NUMBER, work: lengthOf },
    lower: ofText(inLowerCase),
    max: extreme(1),
    min: extreme(-1),
    not_null: {
      takes: [ANY],
      repeats: true,
      gives: ANY,
      call: (values: unknown[]) => values.find((value) => value !== null) ?? null,
    },
    starts_with: ofTextAndPart((text, start) => text.startsWith(start)),
    sum: ofNumbers(sumOf, NUMBER),
    to_number: { takes: [ANY], gives: ['number', 'null'], call: toNumber },
    type: { takes: [ANY], gives: TEXT, call: ([value]: [unknown]) => typeOf(value) },
    upper: ofText(inUpperCase),
    values: {
      takes: [['object']],
      gives: LIST,
      work: ([object]: [Members], steps: Steps) => valuesOf(object, steps),
    },
  }),
);

export const accepts = ({ takes }: FilterFunction, values: readonly unknown[]): boolean =>
  takes.every((kinds, index) => kinds.includes(typeOf(values[index])));

/** Whether the items are all of the same one of these kinds. */
export function* areAllOf(kinds: readonly Kind[], items: unknown[], steps: Steps): Work<boolean> {
  const kind = typeOf(items[0]);
  for (let at = 0; at < items.length; at++) {
    if (typeOf(items[at]) !== kind) return false;
    if (steps.endTurn()) yield;
  }
  return items.length === 0 || kinds.includes(kind);
}
