import fc from 'fast-check';

// Valid JSON as text, in the spellings that mislead a scanner.

export const space = fc.constantFrom('', '', '', ' ', '\t', '\r\n  ');

const piece = fc.oneof(
  fc.constantFrom('\\"', '\\\\', '\\\\\\"', '\\/', '\\n', '\\u0022', '\\u005c', '\\ud800'),
  fc.constantFrom(...'{}[],: aé漢🚀\x7f\u2028\ufeff'),
  // The scanner changes its method some 48 bytes into a string.
  fc.integer({ min: 40, max: 52 }).map((length) => 'x'.repeat(length)),
);
const string = fc.array(piece, { maxLength: 5 }).map((pieces) => `"${pieces.join('')}"`);
const name = fc.oneof(string, fc.constantFrom('"0"', '"7"', '"data"', '"__proto__"', '"\\u0061"'));
const scalar = fc.oneof(
  string,
  fc.constantFrom(
    '0',
    '-0',
    '1.10',
    '9007199254740993',
    '1E+400',
    '-2e-3',
    'true',
    'false',
    'null',
  ),
);

export const joined = (...parts: (fc.Arbitrary<string> | string)[]): fc.Arbitrary<string> =>
  fc
    .tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part)))
    .map((texts) => texts.join(''));

export const listOf = (item: fc.Arbitrary<string>): fc.Arbitrary<string> =>
  fc
    .tuple(fc.array(joined(space, item, space), { maxLength: 4 }), space)
    .map(([items, inside]) => items.join(',') || inside);

export const { value: jsonValue, object: jsonObject } = fc.letrec<
  Record<'value' | 'array' | 'object', string>
>((tie) => ({
  value: fc.oneof({ maxDepth: 3 }, scalar, tie('array'), tie('object')),
  array: joined('[', listOf(tie('value')), ']'),
  object: joined('{', listOf(joined(name, space, ':', space, tie('value'))), '}'),
}));

const member = (key: string, value: fc.Arbitrary<string> | string): fc.Arbitrary<string> =>
  joined(space, `"${key}"`, space, ':', space, value, space);

const recipient = joined('{', member('data', jsonObject), ',', member('user_id', '"u"'), '}');

/** A well-formed event, with its members in any order. */
export const eventText = fc
  .tuple(
    member('workspace', '"w"'),
    member('type', '"t"'),
    fc.oneof(member('data', jsonObject), member('d\\u0061ta', jsonObject)),
    member('workspace_data', jsonObject),
    member('recipients', joined('[', space, recipient, space, ']')),
  )
  .chain((members) => fc.shuffledSubarray(members, { minLength: members.length }))
  .map((members) => `{${members.join(',')}}`);

export const JSON_TOKENS = [...'"\\{}[],: 0-.e\n\0\x0b\xc3', '\\"', '\\u', 'null', '"data":{},'];

const BYTE_ORDER_MARK = '\ufeff';

/** What `JSON.parse` makes of the bytes after any byte-order mark, or nothing if it refuses them. */
export function parsed(bytes: Buffer): { value: ReturnType<typeof JSON.parse> } | undefined {
  try {
    return { value: JSON.parse(bytes.toString().replace(/^\ufeff/, '')) };
  } catch {
    return undefined;
  }
}

export const documentOf = (text: fc.Arbitrary<string>): fc.Arbitrary<Buffer> =>
  joined(fc.constantFrom('', '', BYTE_ORDER_MARK), space, text, space).map((each) =>
    Buffer.from(each),
  );
