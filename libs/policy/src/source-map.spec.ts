import { type JsonDocument, readDocument } from '@hookjet/payload';
import { checkMapExpression, compileMap } from './source-map';

const LIMITS = { maxEventBytes: 4096, maxEventDepth: 8, maxRecipients: 1 };

function mapped(map: Record<string, string>, body: string) {
  const document = readDocument(Buffer.from(body), LIMITS) as JsonDocument;
  const event = compileMap(map)({ subject: 'a.b', headers: { 'x-id': '7' }, body: document });
  return Buffer.isBuffer(event) ? event.toString() : event.detail;
}

it.each([
  [{}, '\ufeff {"b": 1.10, "1": 2}\r\n', '{"data":{"b": 1.10, "1": 2}}'],
  [{ data: 'body.a[1] || body' }, '{"a": [0, { "n": 1e400 }]}', '{"data":{ "n": 1e400 }}'],
  [{ data: 'body.a' }, '{"a": {"n": 1}, "\\u0061": {"n": 2}}', '{"data":{"n": 2}}'],
  [{ data: '{n: body.n}' }, '{"n": -12345678901234567891}', '{"data":{"n":-12345678901234567891}}'],
  [
    { id: 'body.n', data: '`{}`' },
    '{"n": 1000000000000000000000}',
    '{"id":"1000000000000000000000","data":{}}',
  ],
  [{ id: 'headers."X-ID"', type: 'subject[-1]' }, '{}', '{"id":"7","type":"b","data":{}}'],
  [
    { id: 'body.absent', recipients: 'body.u' },
    '{"u":5}',
    '{"id":null,"recipients":[{"user_id":"5"}],"data":{"u":5}}',
  ],
  [
    { type: 'body.t' },
    '{"t":"\\",\\"x\\":1"}',
    '{"type":"\\",\\"x\\":1","data":{"t":"\\",\\"x\\":1"}}',
  ],
])('%j makes of %s the event %s', (map, body, event) => {
  expect(mapped(map, body)).toBe(event);
});

it('names the field whose expression fails on a message', () => {
  expect(mapped({ type: "join('.', body.parts)" }, '{}')).toMatch(/^map\.type: /);
});

it.each(["'a.b'", 'body.a || headers.b', "join('.', subject[1:])", 'body.list[?a].{user_id: id}'])(
  '%s is a valid expression',
  (text) => expect(checkMapExpression(text)).toBeUndefined(),
);

it.each(['acme', '"acme"', 'body.a || tenant', 'to_string(data.id)'])(
  '%s reads nothing',
  (text) => {
    expect(checkMapExpression(text)).toMatch(/^reads "/);
  },
);
