import { isObject } from '../json';

export const TYPES = ['null', 'boolean', 'object', 'array', 'number', 'integer', 'string'];

export interface Keyword {
  /** What a fault says that its value must be. */
  readonly expects: string;
  readonly fits: (value: unknown) => boolean;
  /** Where its value has schemas: it is one or a list of them, or its members are. */
  readonly holds?: 'schemas' | 'members';
}

export const isSchema = (value: unknown): boolean => typeof value === 'boolean' || isObject(value);
const isText = (value: unknown): boolean => typeof value === 'string';
const isNumber = (value: unknown): boolean => typeof value === 'number';
const isFlag = (value: unknown): boolean => typeof value === 'boolean';
const isType = (value: unknown): boolean => TYPES.includes(value as string);
const isNames = (value: unknown): boolean => Array.isArray(value) && value.every(isText);
const isSchemas = (value: unknown): boolean => Array.isArray(value) && value.every(isSchema);
const isFilled = (value: unknown): boolean => !Array.isArray(value) || value.length > 0;
const membersAre =
  (fits: Keyword['fits']): Keyword['fits'] =>
  (value) =>
    isObject(value) && Object.values(value).every(fits);

const group = (
  names: string,
  expects: string,
  fits: Keyword['fits'],
  holds?: Keyword['holds'],
): [string, Keyword][] => names.split(' ').map((name) => [name, { expects, fits, holds }]);

/** The keywords of every dialect, each with all the shapes that it has had. */
export const KEYWORDS: ReadonlyMap<string, Keyword> = new Map([
  ...group(
    'type',
    `one of ${TYPES.map((type) => `"${type}"`).join(', ')}, or a list of them`,
    (value) => (Array.isArray(value) ? isFilled(value) && value.every(isType) : isType(value)),
  ),
  ...group(
    'not if then else contains propertyNames additionalProperties additionalItems unevaluatedProperties unevaluatedItems',
    'a schema',
    isSchema,
    'schemas',
  ),
  ...group(
    'allOf anyOf oneOf prefixItems',
    'a list of one or more schemas',
    (value) => isSchemas(value) && isFilled(value),
    'schemas',
  ),
  ...group('items', 'a schema', (value) => isSchema(value) || isSchemas(value), 'schemas'),
  ...group(
    'properties patternProperties dependentSchemas definitions $defs',
    'an object whose members are schemas',
    isObject,
    'members',
  ),
  ...group('dependencies', 'an object of schemas or lists of names', isObject, 'members'),
  ...group('dependentRequired', 'an object of lists of names', membersAre(isNames)),
  ...group('required', 'a list of names, beside the "properties" that has them', isNames),
  ...group('enum', 'a list of one or more values', (each) => Array.isArray(each) && isFilled(each)),
  ...group('minimum maximum', 'a number', isNumber),
  ...group('exclusiveMinimum exclusiveMaximum', 'a number', (is) => isNumber(is) || isFlag(is)),
  ...group('multipleOf', 'a number above zero', (value) => isNumber(value) && Number(value) > 0),
  ...group(
    'minLength maxLength minItems maxItems minProperties maxProperties minContains maxContains',
    'a whole number from zero up',
    (value) => Number.isInteger(value) && Number(value) >= 0,
  ),
  ...group('uniqueItems nullable', 'true or false', isFlag),
  ...group(
    '$schema $id $ref $anchor $dynamicRef $dynamicAnchor $recursiveRef pattern format',
    'text',
    isText,
  ),
  ...group(
    'formatMinimum formatMaximum formatExclusiveMinimum formatExclusiveMaximum',
    'text',
    isText,
  ),
  ...group(
    'const default title description examples deprecated readOnly writeOnly',
    '',
    () => true,
  ),
]);

/** Draft 7 and those before it do not apply these. */
export const SINCE_2019: ReadonlySet<string> = new Set(
  `prefixItems unevaluatedItems unevaluatedProperties dependentRequired dependentSchemas
   minContains maxContains $dynamicRef $recursiveRef`.split(/\s+/),
);

export const REFERENCES = ['$ref', '$dynamicRef', '$recursiveRef'];
export const CONTAINERS = ['definitions', '$defs'];
