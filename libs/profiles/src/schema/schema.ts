import { isObject, type JsonObject } from '../json';
import { type Dialect, dialectNamed, UNSTATED } from './dialect';
import { isSchema, KEYWORDS, REFERENCES, SINCE_2019 } from './keywords';

/** The base of a schema that names none. Nothing is ever fetched. */
const NOWHERE = 'schema://catalog/';
const SHARED = /^\/(?:definitions|\$defs|components\/schemas)(?=\/)/;
const NOTHING: JsonObject = { not: {} };

const unescape = (segment: string): string => segment.replaceAll('~1', '/').replaceAll('~0', '~');

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

const absolute = (address: string, base: string): string =>
  (URL.parse(address, base)?.href ?? address).replace(/#.*/s, '');

/** A schema, or part of one, in its place. Parts are made on first use, so loading costs nothing. */
export class Schema {
  readonly keywords: JsonObject;
  readonly dialect: Dialect;
  /** The nearest schema with an address of its own: where `#` points. */
  private readonly resource: Schema;
  private readonly root: Schema;
  private readonly base: string;
  private parts?: Map<string, Schema>;
  private named?: Map<string, Schema>;

  constructor(
    readonly source: unknown,
    private readonly definitions: Definitions,
    /** The way here from `parent`, or from the top of the profile. */
    private readonly steps: readonly string[],
    private readonly parent?: Schema,
  ) {
    this.keywords = isObject(source) ? source : source === false ? NOTHING : {};
    this.dialect = dialectNamed(this.keywords.$schema) ?? parent?.dialect ?? UNSTATED;
    const address = this.id?.replace(/#.*/s, '');
    const outer = parent?.base ?? NOWHERE;
    this.base = address ? absolute(address, outer) : outer;
    this.root = parent?.root ?? this;
    this.resource = parent && this.base === outer ? parent.resource : this;
  }

  get path(): string[] {
    return [...(this.parent?.path ?? []), ...this.steps];
  }

  /** The field of the profile that it is written in. */
  get field(): string {
    return this.root.steps[0] ?? '';
  }

  /** Undefined if the keyword is absent, or its dialect does not apply it. */
  get(keyword: string): unknown {
    return this.dialect.modern || !SINCE_2019.has(keyword) ? this.keywords[keyword] : undefined;
  }

  one(keyword: string): Schema | undefined {
    const source = this.get(keyword);
    return isSchema(source) ? this.part(source, keyword) : undefined;
  }

  list(keyword: string): Schema[] {
    const sources = this.get(keyword);
    if (!Array.isArray(sources)) return [];
    return sources.map((source, index) => this.part(source, keyword, String(index)));
  }

  members(keyword: string): [name: string, schema: Schema][] {
    const sources = this.get(keyword);
    return Object.entries(isObject(sources) ? sources : {})
      .filter(([, source]) => isSchema(source))
      .map(([name, source]) => [name, this.part(source, keyword, name)]);
  }

  /** Every schema directly under the keyword. */
  under(keyword: string): Schema[] {
    const holds = KEYWORDS.get(keyword)?.holds;
    if (holds === 'members') return this.members(keyword).map(([, schema]) => schema);
    const only = holds && this.one(keyword);
    return only ? [only] : holds ? this.list(keyword) : [];
  }

  /** The schemas of the first items, and of the rest, in either way of writing them. */
  items(): { first: Schema[]; rest: Schema | undefined } {
    return Array.isArray(this.keywords.items)
      ? { first: this.list('items'), rest: this.one('additionalItems') }
      : { first: this.list('prefixItems'), rest: this.one('items') };
  }

  /** What its references point at, leaving out any that point at nothing. */
  targets(): Schema[] {
    return REFERENCES.flatMap((keyword) => this.target(keyword) ?? []);
  }

  target(keyword: string): Schema | undefined {
    const reference = this.get(keyword);
    if (typeof reference !== 'string') return undefined;
    const [address = '', ...rest] = reference.split('#');
    const fragment = decoded(rest.join('#'));
    if (keyword === '$recursiveRef' && this.root.keywords.$recursiveAnchor) return this.root;
    const outermost = keyword === '$dynamicRef' ? this.root.find(fragment) : undefined;
    if (outermost?.keywords.$dynamicAnchor === fragment) return outermost;
    if (address) {
      const uri = absolute(address, this.base);
      return (this.root.names().get(uri) ?? this.definitions.at(uri, address))?.find(fragment);
    }
    // Generators give every part an `id`, and still write pointers from the top.
    return (
      this.resource.find(fragment) ?? this.root.find(fragment) ?? this.definitions.find(fragment)
    );
  }

  /** By JSON pointer or by anchor. */
  find(fragment: string): Schema | undefined {
    if (fragment === '' || fragment === '/') return this;
    if (!fragment.startsWith('/')) return this.root.names().get(`${this.base}#${fragment}`);
    return this.follow(fragment.split('/').slice(1).map(unescape));
  }

  follow(steps: readonly string[]): Schema | undefined {
    if (steps.length === 0) return this;
    let value = this.source;
    for (const [index, step] of steps.entries()) {
      if (typeof value !== 'object' || value === null || !Object.hasOwn(value, step)) break;
      value = (value as JsonObject)[step];
      const isGroup = index === 0 && KEYWORDS.get(step)?.holds === 'members';
      if (isSchema(value) && !isGroup) {
        return this.part(value, ...steps.slice(0, index + 1)).follow(steps.slice(index + 1));
      }
    }
    return undefined;
  }

  /** Its own address, if it states one. */
  get address(): string | undefined {
    return this.base === NOWHERE ? undefined : this.base;
  }

  private get id(): string | undefined {
    const id = this.keywords.$id ?? (this.dialect.readsId ? this.keywords.id : undefined);
    return typeof id === 'string' ? id : undefined;
  }

  private part(source: unknown, ...steps: string[]): Schema {
    const key = steps.join('\0');
    let part = (this.parts ??= new Map<string, Schema>()).get(key);
    if (!part) this.parts.set(key, (part = new Schema(source, this.definitions, steps, this)));
    return part;
  }

  /** Everything below that has an address or an anchor. */
  private names(): Map<string, Schema> {
    if (this.named) return this.named;
    const named = new Map<string, Schema>();
    const visit = (schema: Schema): void => {
      const { base, keywords } = schema;
      if (!named.has(base)) named.set(base, schema);
      for (const anchor of [keywords.$anchor, keywords.$dynamicAnchor, schema.id?.split('#')[1]]) {
        if (typeof anchor === 'string') named.set(`${base}#${anchor}`, schema);
      }
      for (const [keyword, value] of Object.entries(keywords)) {
        // A keyword that is not ours, such as `components`, may hold named schemas too.
        if (KEYWORDS.has(keyword)) schema.under(keyword).forEach(visit);
        else if (isObject(value)) visit(schema.part(value, keyword));
      }
    };
    visit(this);
    return (this.named = named);
  }
}

/** A profile's `definitions`, which all the schemas of its catalog can refer to. */
export class Definitions {
  private readonly schemas = new Map<string, Schema>();
  private byAddress?: Map<string | undefined, Schema>;

  constructor(private readonly sources: JsonObject) {}

  get(name: string): Schema | undefined {
    let schema = this.schemas.get(name);
    if (schema || !Object.hasOwn(this.sources, name) || this.sources[name] === null) return schema;
    this.schemas.set(name, (schema = new Schema(this.sources[name], this, ['definitions', name])));
    return schema;
  }

  all(): Schema[] {
    return Object.keys(this.sources).flatMap((name) => this.get(name) ?? []);
  }

  find(pointer: string): Schema | undefined {
    if (!SHARED.test(pointer)) return undefined;
    const [name = '', ...steps] = pointer.replace(SHARED, '').split('/').slice(1).map(unescape);
    return this.get(name)?.follow(steps);
  }

  /** Catalogs that are published as files refer to each other by `$id`, or by the file's name. */
  at(uri: string, written: string): Schema | undefined {
    this.byAddress ??= new Map(this.all().map((schema) => [schema.address, schema]));
    return this.byAddress.get(uri) ?? this.get(written) ?? this.get(written.replace(/.*\//s, ''));
  }
}
