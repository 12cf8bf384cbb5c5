import { fullFormats } from 'ajv-formats/dist/formats';
import { isObject } from '../json';
import { SchemaAllowance } from './allowance';
import { type Check, countChecks } from './check';
import { matches } from './pattern';
import type { Schema } from './schema';

const CHARACTERS_PER_STEP = 4;
const STEPS_TO_WRITE_A_VALUE = 20;
const STEPS_TO_DIVIDE = 60;
const STEPS_FOR_A_FORMAT = 30;
const MAX_LISTED = 20;

/** Equal values get equal text, so that a set finds repeats without comparing every pair. */
export function canonical(value: unknown, allowance: SchemaAllowance): string {
  let text: string;
  if (Array.isArray(value)) text = `[${value.map((item) => canonical(item, allowance)).join()}]`;
  else if (isObject(value)) {
    const member = (name: string): string =>
      `${canonical(name, allowance)}:${canonical(value[name], allowance)}`;
    text = `{${Object.keys(value).sort().map(member).join()}}`;
  } else text = typeof value === 'string' ? JSON.stringify(value) : String(value);
  allowance.spend(STEPS_TO_WRITE_A_VALUE + text.length / CHARACTERS_PER_STEP);
  return text;
}

const isContainer = (value: unknown): boolean => typeof value === 'object' && value !== null;

function oneOfCheck(values: readonly unknown[]): Check {
  const plain = new Set(values);
  const once = new SchemaAllowance();
  once.left = Infinity;
  const containers = new Set(values.filter(isContainer).map((value) => canonical(value, once)));
  const listed = values.slice(0, MAX_LISTED).map((value) => JSON.stringify(value).slice(0, 100));
  const more = values.length > MAX_LISTED ? ` or ${values.length - MAX_LISTED} more` : '';
  const failure = `must be ${values.length > 1 ? 'one of ' : ''}${listed.join(', ')}${more}`;
  return (value, { allowance }) =>
    plain.has(value) ||
    (containers.size > 0 && isContainer(value) && containers.has(canonical(value, allowance)))
      ? undefined
      : failure;
}

export function constantChecks({ keywords }: Schema): Check[] {
  return [
    ...('const' in keywords ? [oneOfCheck([keywords.const])] : []),
    ...(Array.isArray(keywords.enum) ? [oneOfCheck(keywords.enum)] : []),
  ];
}

/** The shortest decimal that reads as this number, which is the one that its author wrote. */
function decimalOf(value: number): { digits: bigint; exponent: number } {
  const [mantissa = '', exponent] = value.toExponential().split('e');
  const [whole = '', fraction = ''] = mantissa.split('.');
  return { digits: BigInt(whole + fraction), exponent: Number(exponent) - fraction.length };
}

function multipleCheck(unit: number): Check<number> {
  const divisor = decimalOf(unit);
  const failure = `must be multiple of ${unit}`;
  const scale = 10 ** -divisor.exponent;
  const scaledUnit = Number(divisor.digits);
  const isSmall = divisor.exponent <= 0 && scale <= 1e15 && Number.isSafeInteger(scaledUnit);
  return (value, { allowance }) => {
    // Up to 15 digits a float holds a decimal exactly, so prices need no big integers.
    const scaled = Math.round(value * scale);
    if (isSmall && Math.abs(scaled) < 1e15) {
      return scaled / scale === value && scaled % scaledUnit === 0 ? undefined : failure;
    }
    if (!Number.isFinite(value)) return failure;
    const { digits, exponent } = decimalOf(value);
    const shift = exponent - divisor.exponent;
    allowance.spend(STEPS_TO_DIVIDE + Math.abs(shift));
    const power = 10n ** BigInt(Math.abs(shift));
    const rest = shift < 0 ? digits % (divisor.digits * power) : (digits * power) % divisor.digits;
    return rest === 0n ? undefined : failure;
  };
}

const HOLDS = {
  '>=': (order: number) => order >= 0,
  '<=': (order: number) => order <= 0,
  '>': (order: number) => order > 0,
  '<': (order: number) => order < 0,
};
type Relation = keyof typeof HOLDS;

interface Format {
  readonly type?: string;
  readonly validate: RegExp | ((value: unknown) => boolean);
  readonly compare?: (value: string, limit: string) => number | undefined;
}

function formatOf({ keywords: { format: name } }: Schema, type: string): Format | undefined {
  if (typeof name !== 'string' || !Object.hasOwn(fullFormats, name)) return undefined;
  const known = fullFormats[name as keyof typeof fullFormats];
  if (known === true) return undefined;
  const format = (isObject(known) && 'validate' in known ? known : { validate: known }) as Format;
  return (format.type ?? 'string') === type ? format : undefined;
}

export function numberChecks(schema: Schema): Check<number>[] {
  const { minimum, maximum, exclusiveMinimum, exclusiveMaximum, multipleOf } = schema.keywords;
  const limits: [Relation, unknown][] = [
    [exclusiveMinimum === true ? '>' : '>=', minimum],
    [exclusiveMaximum === true ? '<' : '<=', maximum],
    ['>', exclusiveMinimum],
    ['<', exclusiveMaximum],
  ];
  const checks: Check<number>[] = [];
  for (const [relation, limit] of limits) {
    if (typeof limit !== 'number') continue;
    const failure = `must be ${relation} ${limit}`;
    checks.push((value) => (HOLDS[relation](value - limit) ? undefined : failure));
  }
  if (typeof multipleOf === 'number') checks.push(multipleCheck(multipleOf));
  const fits = formatOf(schema, 'number')?.validate;
  if (typeof fits === 'function') {
    const failure = `must match format ${JSON.stringify(schema.keywords.format)}`;
    checks.push((value) => (fits(value) ? undefined : failure));
  }
  return checks;
}

function formatChecks(schema: Schema): Check<string>[] {
  const format = formatOf(schema, 'string');
  if (!format) return [];
  const { validate, compare } = format;
  const { keywords } = schema;
  const failure = `must match format ${JSON.stringify(keywords.format)}`;
  const checks: Check<string>[] = [
    (text, { allowance }) => {
      allowance.spend(STEPS_FOR_A_FORMAT + text.length);
      if (typeof validate === 'function') return validate(text) ? undefined : failure;
      // Of these expressions, only that of `url` can backtrack for longer than its text.
      const isUrl = keywords.format === 'url';
      return (isUrl ? matches(validate, text, allowance) : validate.test(text))
        ? undefined
        : failure;
    },
  ];
  const limits: [Relation, unknown][] = [
    ['>=', keywords.formatMinimum],
    ['<=', keywords.formatMaximum],
    ['>', keywords.formatExclusiveMinimum],
    ['<', keywords.formatExclusiveMaximum],
  ];
  for (const [relation, limit] of limits) {
    if (typeof limit !== 'string' || !compare) continue;
    checks.push((text, { allowance }) => {
      allowance.spend(STEPS_FOR_A_FORMAT);
      return HOLDS[relation](compare(text, limit) ?? 0)
        ? undefined
        : `must be ${relation} ${limit}`;
    });
  }
  return checks;
}

function charactersIn(text: string): number {
  let count = 0;
  for (let at = 0; at < text.length; count++) at += (text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1;
  return count;
}

export function stringChecks(schema: Schema): Check<string>[] {
  const checks = countChecks<string>(schema, 'Length', 'characters', (text, { allowance }) => {
    allowance.spend(text.length / CHARACTERS_PER_STEP);
    return charactersIn(text);
  });
  const { pattern } = schema.keywords;
  if (typeof pattern === 'string') {
    const failure = `must match pattern "${pattern}"`;
    checks.push((text, { allowance }) => (matches(pattern, text, allowance) ? undefined : failure));
  }
  return [...checks, ...formatChecks(schema)];
}
