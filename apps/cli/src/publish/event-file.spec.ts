import { Readable } from 'node:stream';
import fc from 'fast-check';
import { readEntries } from './event-file';

const A = '{"workspace":"w","data":{"id":9007199254740993, "p":1.10,"s":"]}\\"\\\\ é"}}';
const B = '{"workspace":"w","data":{}}';
const PRETTY = '{\n  "workspace": "w",\n  "recipients": [\n{"user_id": "u"}\n  ]\n}';

async function entriesOf(text: string, chunkSize: number) {
  const bytes = Buffer.from(text);
  const chunks = Array.from({ length: Math.ceil(bytes.length / chunkSize) }, (_, index) =>
    bytes.subarray(index * chunkSize, (index + 1) * chunkSize),
  );
  const found = [];
  for await (const entries of readEntries(Readable.from(chunks))) {
    found.push(...entries.map(({ line, bytes }) => [line, bytes.toString()]));
  }
  return found;
}

describe.each([1, 7, 65_536])('an event file read %i bytes at a time', (chunkSize) => {
  it.each([
    ['JSON Lines', `${A}\n${B}\n`, [1, A], [2, B]],
    ['a byte-order mark, CRLF and blank lines', `\ufeff\r\n${A}\r\n\r\n${B}`, [2, A], [4, B]],
    ['CR alone', `${A}\r${B}\r`, [1, A], [2, B]],
    ['two files joined', `\ufeff${A}\n\ufeff${B}\n`, [1, A], [2, B]],
    ['an array on one line', `\ufeff[${A},${B}]`, [1, A], [1, B]],
    ['an array over lines', `[\n  ${A},\n${PRETTY}\n]\n`, [2, A], [3, PRETTY]],
    ['one object over lines', PRETTY, [1, PRETTY]],
    ['several such objects', `${PRETTY}\n${PRETTY}`, [1, PRETTY], [7, PRETTY]],
    ['a batch', `\ufeff{\n"events": [\n${A},\n${B}]}\n`, [3, A], [4, B]],
    ['a broken first line', `{"workspace":"w\n${B}\n`, [1, '{"workspace":"w'], [2, B]],
    ['a broken later line', `${A}\n{"data":{\n${B}`, [1, A], [2, '{"data":{'], [3, B]],
    ['something else in an array', `[7, ${B}]`, [1, '7'], [1, B]],
    ['an array cut short', `[${A},\n`, [1, A], [2, '[']],
    ['nothing', '\ufeff\n'],
  ])('may hold %s', async (_, text, ...expected) => {
    expect(await entriesOf(text, chunkSize)).toEqual(expected);
  });
});

it('finds the events of any array, however it is indented or cut into chunks', async () => {
  const events = fc.array(fc.record({ workspace: fc.string(), data: fc.jsonValue() }));
  await fc.assert(
    fc.asyncProperty(
      events,
      fc.nat(4),
      fc.integer({ min: 1, max: 50 }),
      async (list, indent, size) => {
        const found = await entriesOf(JSON.stringify(list, null, indent), size);
        const compact = found.map(([, text]) => JSON.stringify(JSON.parse(text as string)));
        expect(compact).toEqual(list.map((event) => JSON.stringify(event)));
      },
    ),
    { seed: 1 },
  );
});
