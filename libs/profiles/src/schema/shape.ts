import type { Schema } from './schema';
import { type Kind, kindOf } from './validate';

export const KINDS: readonly Kind[] = ['null', 'boolean', 'number', 'string', 'array', 'object'];

/** What is known of a value before any event has come. It may allow too much, never too little. */
export interface Shape {
  readonly kinds: readonly Kind[];
  /** All that it can be, where they are listed. */
  readonly values?: readonly unknown[];
  /** Undefined for a name that the schema does not describe. */
  member(name: string): Shape | undefined;
  names(): string[];
  /** Whether it has members beyond `names`: the schema expects them, forbids them, or is silent. */
  readonly others: 'expected' | 'forbidden' | 'unstated';
  item(): Shape;
}

export const ANYTHING: Shape = {
  kinds: KINDS,
  member: () => undefined,
  names: () => [],
  others: 'expected',
  item: () => ANYTHING,
};

interface Facts extends Pick<Shape, 'kinds' | 'values'> {
  readonly properties: ReadonlyMap<string, Schema | undefined>;
  /** The schemas that apply, or may apply, to the same value. */
  readonly beside: readonly Schema[];
}

const UNKNOWN: Facts = { kinds: KINDS, properties: new Map(), beside: [] };
const known = new WeakMap<Schema, Facts>();

function either(options: readonly Facts[]): Pick<Shape, 'kinds' | 'values'> {
  const listed = options.every(({ kinds, values }) => values ?? kinds.join() === 'null');
  return {
    kinds: KINDS.filter((kind) => options.some(({ kinds }) => kinds.includes(kind))),
    values: listed ? options.flatMap(({ values }) => values ?? [null]) : undefined,
  };
}

function factsOf(schema: Schema): Facts {
  const cached = known.get(schema);
  if (cached) return cached;
  // A stored schema may lead back to itself.
  known.set(schema, UNKNOWN);
  const { keywords } = schema;
  const all = [...schema.targets(), ...schema.list('allOf')];
  const choices = [schema.list('anyOf'), schema.list('oneOf')].filter(({ length }) => length > 0);
  const values = 'const' in keywords ? [keywords.const] : (keywords.enum as unknown[] | undefined);
  const types = [keywords.type ?? KINDS].flat().map((it) => (it === 'integer' ? 'number' : it));
  const limits = [
    { kinds: values?.map(kindOf) ?? KINDS, values },
    ...all.map(factsOf),
    ...choices.map((options) => either(options.map(factsOf))),
  ];
  const required = Array.isArray(keywords.required) ? (keywords.required as string[]) : [];
  const facts: Facts = {
    kinds: KINDS.filter(
      (kind) => types.includes(kind) && limits.every(({ kinds }) => kinds.includes(kind)),
    ),
    values: limits.find((limit) => limit.values)?.values,
    properties: new Map([
      ...required.map((name) => [name, undefined] as const),
      ...schema.members('properties'),
    ]),
    beside: [
      ...all,
      ...choices.flat(),
      ...['then', 'else', 'dependencies', 'dependentSchemas'].flatMap((it) => schema.under(it)),
    ],
  };
  known.set(schema, facts);
  return facts;
}

function othersIn(parts: readonly Schema[]): Shape['others'] {
  const rules = parts.flatMap(({ keywords }) => [
    keywords.additionalProperties,
    keywords.unevaluatedProperties,
    keywords.patternProperties,
    keywords.propertyNames,
  ]);
  if (rules.some(Boolean) || parts.every((part) => !part.keywords.properties)) return 'expected';
  return rules.includes(false) ? 'forbidden' : 'unstated';
}

/** An object that is described by nothing but its type can have any member. */
function isFreeForm(schema: Schema): boolean {
  const { kinds, beside } = factsOf(schema);
  return kinds.includes('object') && beside.length === 0 && !schema.keywords.properties;
}

/** The shape of a value that fits any of the schemas. */
export function shapeOf(schemas: readonly Schema[]): Shape {
  if (schemas.length === 0) return ANYTHING;
  const reached = new Set(schemas);
  for (const schema of reached) for (const next of factsOf(schema).beside) reached.add(next);
  const parts = [...reached];
  // A filter may name one member many times, and a catalog may have hundreds of types.
  const members = new Map<string, Shape | undefined>();
  return {
    ...either(schemas.map(factsOf)),
    others: schemas.some(isFreeForm) ? 'expected' : othersIn(parts),
    names: () => [...new Set(parts.flatMap((part) => [...factsOf(part).properties.keys()]))],
    member(name) {
      if (members.has(name)) return members.get(name);
      const naming = parts.filter((part) => factsOf(part).properties.has(name));
      const described = naming.flatMap((part) => factsOf(part).properties.get(name) ?? []);
      members.set(name, naming.length > 0 ? shapeOf(described) : undefined);
      return members.get(name);
    },
    item() {
      const lists = parts.map((part) => part.items());
      if (lists.some(({ first, rest }) => first.length > 0 && !rest)) return ANYTHING;
      return shapeOf(lists.flatMap(({ first, rest }) => [...first, ...(rest ? [rest] : [])]));
    },
  };
}
