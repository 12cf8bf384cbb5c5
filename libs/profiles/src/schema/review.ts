import type { Fault } from '../profile';
import { dialectNamed, KNOWN_DIALECTS } from './dialect';
import { isSchema, KEYWORDS, REFERENCES, SINCE_2019 } from './keywords';
import { likelyKeyword } from './mistyped';
import { readPattern } from './pattern';
import type { Schema } from './schema';

const MAX_FAULTS = 50;
const MAX_PATTERN_LENGTH = 20_000;
/** Of schemas that apply to one value, one inside the other. More could overflow the stack. */
const MAX_CHAIN = 500;

const SAME_VALUE = new Set(
  'allOf anyOf oneOf not if then else dependencies dependentSchemas'.split(' '),
);

/** Finds what is wrong with the schemas of a profile that is being saved. Each part is read once. */
export class SchemaReview {
  readonly faults: Fault[] = [];
  private readonly seen = new Set<Schema>();
  /** The schemas that each hands its own value on to. Most have none. */
  private readonly onward = new Map<Schema, Schema[]>();
  private readonly chains = new Map<Schema, 'open' | 'ended'>();
  private readonly patterns = new Set<string>();

  /** Only a schema that is new is judged on how it is written: a stored one must go on working. */
  constructor(
    roots: readonly Schema[],
    private readonly isNew: (field: string) => boolean,
  ) {
    for (const root of roots) this.seen.add(root);
    // A set's loop also reaches what is added on the way.
    for (const schema of this.seen) if (this.faults.length < MAX_FAULTS) this.read(schema);
    for (const schema of this.onward.keys()) this.follow(schema, 0);
  }

  private refuse(schema: Schema, steps: readonly string[], message: string): void {
    this.faults.push({ location: [...schema.path, ...steps].join('.'), message });
  }

  private read(schema: Schema): void {
    const isNew = this.isNew(schema.field);
    const onward: Schema[] = [];
    for (const keyword of Object.keys(schema.keywords)) {
      const value = schema.keywords[keyword];
      if (this.faults.length >= MAX_FAULTS) return;
      const fault = isNew ? this.keywordFault(schema, keyword, value) : undefined;
      if (fault !== undefined) {
        this.refuse(schema, [keyword], fault);
        continue;
      }
      if (isNew) this.readMembers(schema, keyword, value);
      for (const part of schema.under(keyword)) {
        this.seen.add(part);
        if (SAME_VALUE.has(keyword)) onward.push(part);
      }
      if (!REFERENCES.includes(keyword) || schema.get(keyword) === undefined) continue;
      const target = schema.target(keyword);
      if (target) {
        this.seen.add(target);
        onward.push(target);
      } else {
        const advice = `put what it names in this schema or in the profile's "definitions"`;
        this.refuse(
          schema,
          [keyword],
          `cannot resolve reference ${JSON.stringify(value)}; ${advice}`,
        );
      }
    }
    if (isNew && onward.length > 0) this.onward.set(schema, onward);
  }

  private keywordFault(schema: Schema, keyword: string, value: unknown): string | undefined {
    if (keyword === '$async') return 'is not supported';
    const known = KEYWORDS.get(keyword);
    if (!known) {
      const meant = likelyKeyword(keyword, value);
      const mend = `did you mean "${meant}"? An annotation of your own can start with "x-"`;
      return meant && `is not a JSON Schema keyword; ${mend}`;
    }
    if (!known.fits(value)) return `must be ${known.expects}`;
    if (SINCE_2019.has(keyword) && !schema.dialect.modern) {
      return 'does nothing before draft 2019-09; name a later draft in "$schema", or remove it';
    }
    if (keyword === '$schema' && !dialectNamed(value)) {
      return `names the unknown dialect ${JSON.stringify(value)}; the known ones are ${KNOWN_DIALECTS}`;
    }
    const bound = value === true && /^exclusive(M..imum)$/.exec(keyword)?.[1]?.toLowerCase();
    if (bound && !(bound in schema.keywords)) {
      return `must be a number, or true beside "${bound}"`;
    }
    return keyword === 'pattern' ? this.patternFault(value as string) : undefined;
  }

  private readMembers(schema: Schema, keyword: string, members: unknown): void {
    if (KEYWORDS.get(keyword)?.holds !== 'members') return;
    for (const [name, value] of Object.entries(members as object)) {
      const isList = keyword === 'dependencies' && KEYWORDS.get('required')?.fits(value);
      let fault = isList || isSchema(value) ? undefined : 'must be a schema';
      if (keyword === 'patternProperties') fault ??= this.patternFault(name);
      if (fault !== undefined) return this.refuse(schema, [keyword, name], fault);
    }
  }

  private patternFault(pattern: string): string | undefined {
    if (this.patterns.has(pattern)) return undefined;
    if (pattern.length > MAX_PATTERN_LENGTH) {
      return `must have at most ${MAX_PATTERN_LENGTH} characters`;
    }
    try {
      readPattern(pattern);
      this.patterns.add(pattern);
      return undefined;
    } catch (error) {
      const cause = (error as Error).message.split(': ').at(-1);
      return `is not a regular expression as JavaScript reads them: ${cause}`;
    }
  }

  private follow(schema: Schema, depth: number): void {
    const state = this.chains.get(schema);
    const onward = this.onward.get(schema);
    if (!onward || state === 'ended' || this.faults.length > 0) return;
    if (state === 'open' || depth > MAX_CHAIN) {
      const how = state ? 'back to it' : `more than ${MAX_CHAIN} deep`;
      const cause = `its references lead ${how} without going into a member or an item`;
      return this.refuse(schema, [], `is not a usable JSON Schema: ${cause}`);
    }
    this.chains.set(schema, 'open');
    for (const next of onward) this.follow(next, depth + 1);
    this.chains.set(schema, 'ended');
  }
}
