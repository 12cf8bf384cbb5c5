/** JSON Schema 2020-12, as far as a type can express it. */
export type JsonSchema = boolean | Keywords;

export interface Keywords {
  readonly $ref?: string;
  readonly description?: string;
  readonly type?: string | readonly string[];
  readonly const?: unknown;
  readonly enum?: readonly unknown[];
  readonly allOf?: readonly JsonSchema[];
  readonly anyOf?: readonly JsonSchema[];
  readonly oneOf?: readonly JsonSchema[];
  readonly properties?: Readonly<Record<string, JsonSchema>>;
  readonly required?: readonly string[];
  readonly additionalProperties?: JsonSchema;
  readonly patternProperties?: Readonly<Record<string, JsonSchema>>;
  readonly items?: JsonSchema;
  readonly prefixItems?: readonly JsonSchema[];
  readonly minItems?: number;
}

/** Gives the name of the type that a `$ref` leads to. */
export type NameOf = (reference: string) => string;

export function comment(text: unknown): string {
  if (typeof text !== 'string' || text.trim() === '') return '';
  return `/** ${text.replace(/\s+/g, ' ').replaceAll('*/', '*\\/').trim()} */\n`;
}

export const block = (members: readonly string[]): string =>
  `{\n${members.join('\n').replace(/^/gm, '  ')}\n}`;

export const memberName = (name: string): string =>
  /^[A-Za-z_$][\w$]*$/.test(name) ? name : JSON.stringify(name);

/** Parentheses that it does not need do no harm. */
const operand = (type: string): string => (/ [|&] |^readonly /.test(type) ? `(${type})` : type);

const union = (types: readonly string[]): string => [...new Set(types)].join(' | ') || 'never';

const literal = (value: unknown): string =>
  typeof value === 'object' && value !== null ? 'object' : JSON.stringify(value);

function objectType(schema: Keywords, nameOf: NameOf): string {
  const { properties = {}, required = [], additionalProperties: others } = schema;
  const described = new Map(Object.entries(properties));
  const members = [...new Set([...described.keys(), ...required])].map((name) => {
    const member = described.get(name) ?? true;
    const about = typeof member === 'object' ? comment(member.description) : '';
    const optional = required.includes(name) ? '' : '?';
    return `${about}readonly ${memberName(name)}${optional}: ${typeOf(member, nameOf)};`;
  });
  const anyName = (type: string): string => `readonly [name: string]: ${type};`;
  // Members that the schema only tolerates are left out, so that a misspelt one does not compile.
  if (schema.patternProperties || (members.length > 0 && others)) members.push(anyName('unknown'));
  if (members.length > 0) return block(members);
  const isDescribedElsewhere = schema.$ref ?? schema.allOf ?? schema.anyOf ?? schema.oneOf;
  if (isDescribedElsewhere && !others) return 'object';
  return `{ ${anyName(typeOf(others ?? true, nameOf))} }`;
}

function arrayType({ items = true, prefixItems, minItems = 0 }: Keywords, nameOf: NameOf): string {
  const rest = `${operand(typeOf(items, nameOf))}[]`;
  if (!prefixItems) return `readonly ${rest}`;
  const first = prefixItems.map(
    (item, index) => operand(typeOf(item, nameOf)) + (index < minItems ? '' : '?'),
  );
  return `readonly [${[...first, ...(items ? [`...${rest}`] : [])].join(', ')}]`;
}

/** A schema that describes members or items and names no type is taken to mean that type. */
function kindsOf(schema: Keywords): readonly string[] {
  if (schema.type) return [schema.type].flat();
  if (schema.properties ?? schema.required) return ['object'];
  return (schema.items ?? schema.prefixItems) ? ['array'] : [];
}

function ownType(schema: Keywords, nameOf: NameOf): string {
  if ('const' in schema) return literal(schema.const);
  if (schema.enum) return union(schema.enum.map(literal));
  const types = kindsOf(schema).map((kind) => {
    if (kind === 'object') return objectType(schema, nameOf);
    if (kind === 'array') return arrayType(schema, nameOf);
    return kind === 'integer' ? 'number' : kind;
  });
  return types.length > 0 ? union(types) : 'unknown';
}

/** The schema as TypeScript. What no type can say, such as a pattern or a bound, is left out. */
export function typeOf(schema: JsonSchema, nameOf: NameOf): string {
  if (typeof schema === 'boolean') return schema ? 'unknown' : 'never';
  const typesOf = (parts: readonly JsonSchema[]): string[] =>
    parts.map((part) => typeOf(part, nameOf));
  const parts = [
    ownType(schema, nameOf),
    ...(schema.$ref ? [nameOf(schema.$ref)] : []),
    ...typesOf(schema.allOf ?? []),
    ...[schema.anyOf, schema.oneOf].flatMap((choices) => (choices ? union(typesOf(choices)) : [])),
  ].filter((part) => part !== 'unknown');
  return parts.length > 1 ? parts.map(operand).join(' & ') : (parts[0] ?? 'unknown');
}
