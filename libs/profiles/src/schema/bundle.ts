import { isObject, type JsonObject } from '../json';
import { CONTAINERS, KEYWORDS, REFERENCES } from './keywords';
import type { Schema } from './schema';

type Draft = Record<string, unknown>;

/** They place a schema among others, which a bundle does afresh. */
const PLACING = new Set([
  ...CONTAINERS,
  ...REFERENCES,
  ...'$schema $id id $anchor $dynamicAnchor $recursiveAnchor components'.split(' '),
]);
const CLOSING = ['additionalProperties', 'unevaluatedProperties'];
const SAME_VALUE = ['allOf', 'anyOf', 'oneOf', 'then', 'else'];
const REWRITTEN =
  'items additionalItems dependencies nullable exclusiveMinimum exclusiveMaximum discriminator'.split(
    ' ',
  );

/** Rewrites the forms of earlier drafts and of OpenAPI 3.0 as 2020-12 has them. */
function modernised(copy: Draft): Draft {
  if (!REWRITTEN.some((keyword) => keyword in copy)) return copy;
  const { items, additionalItems, dependencies, nullable, ...modern } = copy;
  if (Array.isArray(items)) Object.assign(modern, { prefixItems: items, items: additionalItems });
  else modern.items = items;
  if (modern.items === undefined) delete modern.items;
  for (const [name, needs] of Object.entries(isObject(dependencies) ? dependencies : {})) {
    const keyword = Array.isArray(needs) ? 'dependentRequired' : 'dependentSchemas';
    modern[keyword] = Object.assign(modern[keyword] ?? {}, { [name]: needs });
  }
  for (const [flag, bound] of [
    ['exclusiveMinimum', 'minimum'],
    ['exclusiveMaximum', 'maximum'],
  ] as const) {
    if (modern[flag] === false) delete modern[flag];
    if (modern[flag] !== true) continue;
    modern[flag] = modern[bound];
    delete modern[bound];
  }
  // Its mapping names schemas by their old places.
  if (isObject(modern.discriminator)) {
    modern.discriminator = { propertyName: modern.discriminator.propertyName };
  }
  if (nullable !== true) return modern;
  const isPlain = !['$ref', 'enum', 'const', 'not', ...SAME_VALUE].some((name) => name in modern);
  if (!isPlain || !modern.type) return { anyOf: [modern, { type: 'null' }] };
  return { ...modern, type: [...new Set([modern.type, 'null'].flat())] };
}

interface Entry {
  readonly name: string;
  readonly schema: Schema;
  readonly open: boolean;
  written?: Written;
}

interface Written {
  readonly copy: unknown;
  readonly uses: ReadonlySet<Entry>;
  readonly size: number;
}

export interface Bundled {
  readonly schema: JsonObject;
  /** What it refers to, directly or not, by name. */
  readonly entries: [name: string, schema: unknown][];
  readonly usesDefinitions: boolean;
  /** Of all that as JSON, in characters. */
  readonly size: number;
}

/** Writes schemas in 2020-12, with all that they refer to as named entries under one pointer. */
export class Bundler {
  private readonly entries = [new Map<Schema, Entry>(), new Map<Schema, Entry>()] as const;
  private readonly taken: Map<string, number>;

  constructor(
    private readonly pointer: string,
    reserved: readonly string[] = [],
  ) {
    this.taken = new Map(reserved.map((name) => [name, 1]));
  }

  /** An `open` schema lets the value have more members at its top level. */
  bundle(schema: Schema, open: boolean, known = new Set<unknown>()): Bundled {
    const top = this.write(schema, open);
    const reached = new Set([...top.uses].filter((entry) => !known.has(entry)));
    let { size } = top;
    for (const entry of reached) {
      known.add(entry);
      entry.written ??= this.write(entry.schema, entry.open);
      size += entry.written.size;
      for (const next of entry.written.uses) if (!known.has(next)) reached.add(next);
    }
    return {
      schema: top.copy as JsonObject,
      entries: [...reached].map(({ name, written }) => [name, written?.copy]),
      usesDefinitions: [...reached].some((entry) => entry.schema.field === 'definitions'),
      size,
    };
  }

  private write(schema: Schema, open: boolean): Written {
    const uses = new Set<Entry>();
    const copy = this.copy(schema, open, uses);
    return { copy, uses, size: JSON.stringify(copy).length };
  }

  private copy(schema: Schema, open: boolean, uses: Set<Entry>): unknown {
    if (!isObject(schema.source)) return schema.source;
    const copy: Draft = Object.fromEntries(
      Object.keys(schema.keywords)
        .filter((keyword) => !PLACING.has(keyword) && schema.get(keyword) !== undefined)
        .filter((keyword) => !(open && CLOSING.includes(keyword)))
        .map((keyword) => [keyword, this.copyUnder(schema, keyword, open, uses)]),
    );
    const also: Draft[] = [];
    for (const target of schema.targets()) {
      const entry = this.entryFor(target, open);
      uses.add(entry);
      if ('$ref' in copy) also.push({ $ref: this.pointer + entry.name });
      else copy.$ref = this.pointer + entry.name;
    }
    // Alternatives that were opened may no longer exclude each other.
    if (open && copy.oneOf) {
      also.push({ anyOf: copy.oneOf });
      delete copy.oneOf;
    }
    if (also.length > 0) copy.allOf = [copy.allOf ?? [], also].flat();
    return modernised(copy);
  }

  private copyUnder(schema: Schema, keyword: string, open: boolean, uses: Set<Entry>): unknown {
    const value = schema.keywords[keyword];
    const holds = KEYWORDS.get(keyword)?.holds;
    if (!holds) return value;
    const copy = (part: Schema): unknown =>
      this.copy(part, open && SAME_VALUE.includes(keyword), uses);
    if (holds === 'members') {
      const members = schema.members(keyword).map(([name, part]) => [name, copy(part)] as const);
      return { ...(value as object), ...Object.fromEntries(members) };
    }
    const parts = schema.under(keyword).map(copy);
    return Array.isArray(value) ? parts : (parts[0] ?? value);
  }

  private entryFor(schema: Schema, open: boolean): Entry {
    const entries = this.entries[open ? 1 : 0];
    let entry = entries.get(schema);
    if (entry) return entry;
    const wanted = (schema.path.at(-1) ?? '').replace(/[^\w.-]/g, '_') || '_';
    let name = wanted;
    while (this.taken.has(name)) {
      const count = (this.taken.get(wanted) ?? 0) + 1;
      this.taken.set(wanted, count);
      name = `${wanted}_${count}`;
    }
    this.taken.set(name, 1);
    entries.set(schema, (entry = { name, schema, open }));
    return entry;
  }
}
