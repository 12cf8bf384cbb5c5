import { parseTime } from '@hookjet/payload';
import { MIN_RATE_LIMIT } from '@hookjet/profiles';
import { applyDecorators, type Type } from '@nestjs/common';
import { ApiProperty } from '@nestjs/swagger';
import { Transform, Type as Instance } from 'class-transformer';
import { registerDecorator, ValidateIf, ValidateNested } from 'class-validator';

/** Each decorator here both checks a field and describes it in OpenAPI, so the two cannot differ. */
export interface FieldOptions {
  readonly description?: string;
  readonly optional?: boolean;
  readonly nullable?: boolean;
  readonly example?: unknown;
}

export interface TextRules {
  readonly min?: number;
  readonly max?: number;
  readonly pattern?: { readonly test: RegExp; readonly message: string };
}

/** An id must be usable as one segment of a path, and in a header. */
const ID_RULES: TextRules = {
  min: 1,
  max: 128,
  pattern: {
    test: /^(?!\.\.?$)[^\s\p{Cc}]+$/u,
    message: 'must have no spaces or control characters, and not be "." or ".."',
  },
};

/** Gives the fault in a value, if it has one. */
type Check = (value: unknown) => string | undefined;

const NULLABLE = 'hookjet:nullable';

export const isNullable = ({ prototype }: Type, name: string): boolean =>
  Reflect.getMetadata(NULLABLE, prototype as object, name) === true;

export function Field(schema: object, check: Check, options: FieldOptions): PropertyDecorator {
  const { description, example, optional = false, nullable = false } = options;
  const checked: PropertyDecorator = (target, property) =>
    registerDecorator({
      name: 'field',
      target: target.constructor,
      propertyName: String(property),
      validator: {
        validate: (value: unknown) => check(value) === undefined,
        defaultMessage: (given) => check(given?.value) ?? '',
      },
    });
  return applyDecorators(
    ApiProperty({
      ...schema,
      description,
      example,
      required: !optional,
      // OpenAPI allows it only beside a type.
      ...(nullable && 'type' in schema && { nullable }),
    }),
    ValidateIf((_, value) => !(value === undefined && optional) && !(value === null && nullable)),
    Reflect.metadata(NULLABLE, nullable),
    checked,
  );
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function checkText(
  value: unknown,
  { min = 0, max = Infinity, pattern }: TextRules,
): string | undefined {
  if (typeof value !== 'string') return 'must be a string';
  if (value.length < min)
    return min === 1 ? 'must not be empty' : `must have at least ${min} characters`;
  if (value.length > max && [...value].length > max) return `must have at most ${max} characters`;
  return pattern && !pattern.test.test(value) ? pattern.message : undefined;
}

function checkList(value: unknown, maxItems: number, checkItem: Check): string | undefined {
  if (!Array.isArray(value)) return 'must be a list';
  if (value.length > maxItems) return `must have at most ${maxItems} items`;
  const index = value.findIndex((item) => checkItem(item) !== undefined);
  return index < 0 ? undefined : `item ${index} ${checkItem(value[index])}`;
}

export function Text(options: FieldOptions & TextRules = {}): PropertyDecorator {
  const schema = { type: String, minLength: options.min, maxLength: options.max };
  return Field(schema, (value) => checkText(value, options), options);
}

/** For what is often pasted. */
export function TrimmedText(options: FieldOptions & TextRules = {}): PropertyDecorator {
  return applyDecorators(
    Text(options),
    Transform(({ value }: { value: unknown }) =>
      typeof value === 'string' ? value.trim() : value,
    ),
  );
}

export function TextList(
  options: FieldOptions & TextRules & { maxItems?: number } = {},
): PropertyDecorator {
  const { maxItems } = options;
  const check: Check = (value) =>
    checkList(value, maxItems ?? Infinity, (item) => checkText(item, options));
  return Field({ type: [String], maxItems }, check, options);
}

export function Flag(options: FieldOptions = {}): PropertyDecorator {
  const check: Check = (value) =>
    typeof value === 'boolean' ? undefined : 'must be true or false';
  return Field({ type: Boolean }, check, options);
}

/** `inQuery` reads it from its digits. */
export function Whole(
  options: FieldOptions & { min?: number; max?: number; inQuery?: boolean } = {},
): PropertyDecorator {
  const { min = 0, max = Number.MAX_SAFE_INTEGER, inQuery } = options;
  const check: Check = (value) =>
    typeof value === 'number' && Number.isInteger(value) && value >= min && value <= max
      ? undefined
      : `must be a whole number from ${min} to ${max}`;
  const field = Field({ type: 'integer', minimum: min, maximum: options.max }, check, options);
  return inQuery
    ? applyDecorators(
        field,
        Instance(() => Number),
      )
    : field;
}

/** Requests a second, which may be a fraction. */
export function Rate(options: FieldOptions & { max?: number } = {}): PropertyDecorator {
  const { max = Number.MAX_SAFE_INTEGER } = options;
  const check: Check = (value) =>
    typeof value === 'number' && value >= MIN_RATE_LIMIT && value <= max
      ? undefined
      : `must be a number of requests a second from ${MIN_RATE_LIMIT} to ${max}, such as 0.5 for 30 a minute`;
  return Field({ type: Number, minimum: MIN_RATE_LIMIT, maximum: options.max }, check, options);
}

export function Choice(values: readonly string[], options: FieldOptions = {}): PropertyDecorator {
  const check: Check = (value) =>
    values.includes(value as string) ? undefined : `must be one of ${values.join(', ')}`;
  return Field(
    { type: String, enum: options.nullable ? [...values, null] : values },
    check,
    options,
  );
}

const TIME = /^(\d{4}-\d\d-\d\d)(?:[T ]([\d:.,]+)(?: *(?:Z|UTC)|(?: *\+| +| *(-))([\d:]+))?)?$/i;

/** As publishing reads one, but with no offset it is in UTC. In a query, `+` arrives as a space. */
export function timeOf(value: unknown): unknown {
  const [, day, clock = '00:00', sign = '+', offset = '00'] =
    (typeof value === 'string' && TIME.exec(value.trim())) || [];
  const time = parseTime(`${day}T${clock}${sign}${offset}`);
  return time === undefined ? value : new Date(time);
}

/** ISO 8601 on the wire, a `Date` in the program. */
export function Time(options: FieldOptions = {}): PropertyDecorator {
  const check: Check = (value) =>
    value instanceof Date && value.getUTCFullYear() >= 1000 && value.getUTCFullYear() <= 9999
      ? undefined
      : 'must be an ISO 8601 time, such as 2026-09-28T10:00:00Z';
  return applyDecorators(
    Field({ type: String, format: 'date-time' }, check, options),
    Transform(({ obj, key }) => timeOf((obj as Record<string, unknown>)[key])),
  );
}

/** An object whose members are all strings. */
export function TextMap(options: FieldOptions = {}): PropertyDecorator {
  const check: Check = (value) =>
    isObject(value) && Object.values(value).every((member) => typeof member === 'string')
      ? undefined
      : 'must be an object whose values are strings';
  return Field({ type: Object, additionalProperties: { type: 'string' } }, check, options);
}

const checkObject: Check = (value) => (isObject(value) ? undefined : 'must be an object');

export function AnyObject(options: FieldOptions = {}): PropertyDecorator {
  return Field({ type: Object, additionalProperties: true }, checkObject, options);
}

export function Nested(type: Type, options: FieldOptions = {}): PropertyDecorator {
  return applyDecorators(
    Field({ type }, checkObject, options),
    ValidateNested(),
    Instance(() => type),
  );
}

interface NestedListField {
  readonly name: string;
  readonly itemType: Type;
  readonly nullClears?: boolean;
  readonly fits: (value: unknown) => boolean;
}

const NESTED_LISTS = 'hookjet:nested-lists';

export const nestedListsOf = (type: object): NestedListField[] =>
  (Reflect.getMetadata(NESTED_LISTS, type) as NestedListField[] | undefined) ?? [];

/**
 * The input pipe reads its items. They are often a database's rows, so null in one means absent. With
 * `nullClears`, it stays in a field that can be null.
 */
export function NestedList(
  itemType: Type,
  options: FieldOptions & { maxItems?: number; nullClears?: boolean } = {},
): PropertyDecorator {
  const { maxItems, nullClears } = options;
  const check: Check = (value) => checkList(value, maxItems ?? Infinity, checkObject);
  const listed: PropertyDecorator = ({ constructor: type }, name) => {
    const field = {
      name,
      itemType,
      nullClears,
      fits: (value: unknown) => check(value) === undefined,
    };
    Reflect.defineMetadata(NESTED_LISTS, [...nestedListsOf(type), field], type);
  };
  return applyDecorators(Field({ type: [itemType], maxItems }, check, options), listed);
}

/** An id that its owner chose. Other systems number theirs, so a whole number is read as its digits. */
export function Id(options: FieldOptions & TextRules = {}): PropertyDecorator {
  return applyDecorators(
    Text({ ...ID_RULES, ...options }),
    Transform(({ value }: { value: unknown }) =>
      Number.isSafeInteger(value) ? String(value) : value,
    ),
  );
}

/** The members that are not undefined: a change keeps the fields that it leaves out. */
export function given<Fields extends object>(fields: Fields): Partial<Fields> {
  return Object.fromEntries(
    Object.entries(fields).filter(([, value]) => value !== undefined),
  ) as Partial<Fields>;
}
