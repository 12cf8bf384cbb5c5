import fc from 'fast-check';
import type { Json } from './api';

export interface GeneratedRequest {
  method: string;
  path: string;
  headers: Record<string, string>;
  body?: unknown;
}

/** By a field's name, or by the word before a path's parameter. Read late, as they can be renewed. */
type Known = () => Record<string, unknown[]>;
/** Makes the value, and adds to `closed` each object in it whose fields the schema lists. */
type Maker = (closed: object[]) => Json;

const ODD_TEXTS = [
  ...['', ' ', '0', '-1', '1e400', '9223372036854775808', 'null', '*', 'a.*', '%', '?', '$1', "'"],
  ...['\\', '\0', '\ud83d', '\u202e', 'é🚀', '********', '__proto__', 'x'.repeat(3000), '99999d'],
  ...['0001-01-01', '1000-01-01T00:00Z', '9999-12-31T23:59:59Z', '1969-12-31', 'W10', 'WzFd'],
];
const ODD_NUMBERS = [0, -1, 0.5, 2 ** 31, 2 ** 53, -1e308];
const UNKNOWN_NAMES = [
  'colour',
  'dryRun',
  'ID',
  'constructor',
  '__proto__',
  'toString',
  'a.b',
  '0',
];

// No text here is a URL, so the only host that a request names is the test's own receiver.
const oddValue = fc.oneof(
  { weight: 4, arbitrary: fc.constantFrom(...ODD_TEXTS) },
  { weight: 1, arbitrary: fc.constantFrom<unknown>(...ODD_NUMBERS, null, true, [], [[]], [null]) },
  { weight: 1, arbitrary: fc.jsonValue({ maxDepth: 2 }) },
);

const word = fc.stringMatching(/^[a-z]{1,9}$/);

const fixed = (values: fc.Arbitrary<unknown>) =>
  values.map(
    (value): Maker =>
      () =>
        value,
  );

class Generator {
  /** One value in `oddity` breaks its schema; with 0, none does. */
  constructor(
    private readonly document: Json,
    private readonly known: Known,
    private readonly oddity: number,
  ) {}

  value(schema: Json, name: string): fc.Arbitrary<Maker> {
    const fitting = this.fitting(schema, name);
    if (this.oddity === 0) return fitting;
    return fc.oneof({ weight: this.oddity, arbitrary: fitting }, fixed(oddValue));
  }

  private fitting(schema: Json, name: string): fc.Arbitrary<Maker> {
    if (schema.$ref)
      return this.fitting(this.document.components.schemas[schema.$ref.split('/').pop()], name);
    const choices = schema.oneOf ?? schema.allOf ?? schema.anyOf;
    if (choices) return fc.oneof(...choices.map((each) => this.fitting(each, name)));
    if (schema.enum) return fixed(fc.constantFrom(...schema.enum));
    switch ([schema.type].flat()[0]) {
      case 'object':
        return this.object(schema);
      case 'array':
        return fc
          .array(this.value(schema.items ?? {}, ''), { maxLength: 2 })
          .map((items) => (closed) => items.map((make) => make(closed)));
      case 'boolean':
        return fixed(fc.boolean());
      case 'integer':
      case 'number':
        return fixed(
          fc.integer({
            min: Math.ceil(schema.minimum ?? 0),
            max: Math.min(schema.maximum ?? Math.ceil(schema.minimum ?? 0) + 1e6, 1e9),
          }),
        );
      default:
        return this.text(schema, name);
    }
  }

  private text(schema: Json, name: string): fc.Arbitrary<Maker> {
    if (Object.hasOwn(this.known(), name)) {
      return fc.nat().map((n) => () => this.known()[name][n % this.known()[name].length]);
    }
    if (schema.format === 'date-time')
      return fixed(fc.date({ noInvalidDate: true, min: new Date(-4e13), max: new Date(3e14) }));
    // fast-check cannot follow a lookahead.
    const canFollow = schema.pattern && !/\(\?[!=]/.test(schema.pattern);
    return fixed(canFollow ? fc.stringMatching(new RegExp(schema.pattern)) : word);
  }

  private object(schema: Json): fc.Arbitrary<Maker> {
    const fields = Object.entries<Json>(schema.properties ?? {});
    if (fields.length === 0) {
      const members = fc.dictionary(word, fc.constantFrom('a', 'b'));
      return fixed(members);
    }
    // A few optional fields at a time, or hardly any request would be accepted.
    const members = fields.map(([name, field]) => {
      const member = this.value(field, name).map((make) => [[name, make] as const]);
      const required = schema.required?.includes(name) || name === 'data';
      return required
        ? member
        : fc.oneof(member, { weight: Math.ceil(fields.length / 2), arbitrary: fc.constant([]) });
    });
    return fc.tuple(...members).map((chosen) => (closed) => {
      const object = Object.fromEntries(chosen.flat().map(([name, make]) => [name, make(closed)]));
      closed.push(object);
      return object;
    });
  }

  parameters(operation: Json, place: string): fc.Arbitrary<Maker> {
    const listed = (operation.parameters ?? []).filter((each) => each.in === place);
    return this.object({
      properties: {
        '': { enum: [undefined] },
        ...Object.fromEntries(listed.map(({ name, schema }) => [name, schema])),
      },
      required: listed.filter((each) => each.required).map(({ name }) => name),
    });
  }
}

const asText = (value: unknown): string =>
  Buffer.from(
    typeof value === 'string' ? value : JSON.stringify(value).replaceAll('"', ''),
  ).toString();

const entriesOf = (values: object) =>
  Object.entries(values).flatMap(([name, value]) => (name ? [[name, asText(value)]] : []));

/**
 * Pairs of requests to one operation. The first follows the document, but for odd values here and
 * there. The second is the same, with one field or parameter that the document does not have.
 */
export function requestsFor(document: Json, template: string, method: string, known: Known) {
  const operation = document.paths[template][method];
  const bodySchema = operation.requestBody?.content['application/json'].schema;
  const words = template.split('/');

  const withOddity = (oddity: number) => {
    const generator = new Generator(document, known, oddity);
    const segments = words.map((each, index) =>
      each.startsWith('{')
        ? generator.value({}, each === '{ws}' ? 'ws' : words[index - 1])
        : fixed(fc.constant(each)),
    );
    return fc
      .record({
        segments: fc.tuple(...segments),
        query: generator.parameters(operation, 'query'),
        headers: oddity ? generator.parameters(operation, 'header') : fixed(fc.constant({})),
        body: bodySchema ? generator.value(bodySchema, '') : fixed(fc.constant(undefined)),
        unknown: fc.tuple(fc.constantFrom(...UNKNOWN_NAMES), oddValue, fc.nat()),
      })
      .map((parts) => () => {
        const build = (addUnknown: boolean): GeneratedRequest => {
          const closed: object[] = [];
          const query = parts.query(closed);
          let body = parts.body(closed);
          if (addUnknown && !bodySchema && method !== 'get') closed.push((body = {}));
          const [name, value, place] = parts.unknown;
          if (addUnknown)
            Object.defineProperty(closed[place % closed.length], name, { value, enumerable: true });
          // An empty segment would name another route.
          const path = parts.segments.map(
            (make, index) => encodeURIComponent(asText(make([]))) || (index > 0 ? '-' : ''),
          );
          const headers = entriesOf(parts.headers([])).map(([header, text]) => [
            header,
            encodeURI(text),
          ]);
          return {
            method: method.toUpperCase(),
            path: `${path.join('/')}?${new URLSearchParams(entriesOf(query))}`,
            headers: Object.fromEntries(headers),
            body,
          };
        };
        return { plain: build(false), withUnknown: build(true) };
      });
  };
  return fc.oneof({ weight: 2, arbitrary: withOddity(0) }, withOddity(8), withOddity(2));
}
