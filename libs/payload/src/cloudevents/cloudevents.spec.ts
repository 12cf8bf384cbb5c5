import { splitBatch } from '../read-batch';
import { readMessage } from '../read-message';
import { readBinaryEvent } from './read-binary';
import { readStructuredEvent, splitStructuredBatch } from './read-structured';

const LIMITS = {
  ...{ maxEventBytes: 2000, maxEventDepth: 5, maxRecipients: 3 },
  ...{ maxBatchEvents: 3, maxBatchBytes: 5000 },
};
const BASE = { specversion: '1.0', id: '1', source: '/s', type: 'a.b', workspace: 'acme' };
const NAMES = { workspace: 'acme', type: 'a.b', id: '1', reference: 'r' };

const json = (value: unknown): Buffer => Buffer.from(JSON.stringify(value));
const structured = (more: object) => readStructuredEvent(json({ ...BASE, ...more }), LIMITS);

function binary(more: object, body = '{}', type = 'application/json') {
  const headers = Object.entries({ ...BASE, ...more }).map(([name, text]) => [`ce-${name}`, text]);
  const all = { ...Object.fromEntries(headers), 'content-type': type };
  return readBinaryEvent(all, Buffer.from(body), LIMITS);
}

const faultAt = (location: string) => ({ errors: [{ location }] });

describe.each([
  ['structured', structured],
  ['binary', binary],
])('in %s mode', (_, read) => {
  test('each attribute becomes its field, and unknown ones are passed over', () => {
    const draft = read({
      ...{ subject: 'r', time: '2026-01-02T03:04:05Z', traceparent: '00-a-b-01' },
      ...{ recipients: 'ann, bob', removerecipients: 'cy', workspacedata: '{"n": 1.10}' },
      ...{ collapsekey: 'k', retract: 'false', dataschema: '/x', knativearrivaltime: 'x' },
    });
    expect(draft).toMatchObject({
      ...{ ...NAMES, id: undefined, cloudEventId: '1', traceparent: '00-a-b-01' },
      ...{ occurredAt: Date.parse('2026-01-02T03:04:05Z'), collapseKey: 'k', retract: false },
      ...{ recipients: [{ userId: 'ann' }, { userId: 'bob' }], removeRecipients: ['cy'] },
      ...{ data: Buffer.from('{}'), workspaceData: Buffer.from('{"n": 1.10}') },
    });
  });

  test('recipients as JSON text keep the bytes of their additions', () => {
    const recipients = ' [{"user_id": "a,b", "data": {"n": 1.10}}]';
    expect(read({ recipients, audience: 'recipients' })).toMatchObject({
      audience: 'recipients',
      recipients: [{ userId: 'a,b', data: Buffer.from('{"n": 1.10}') }],
    });
  });

  test.each([
    ['specversion', { specversion: '0.3' }],
    ['specversion', { specversion: undefined }],
    ['id', { id: '' }],
    ['source', { source: undefined }],
    ['type', { type: 'a b' }],
    ['workspace', { workspace: undefined }],
    ['subject', { subject: 'x'.repeat(256) }],
    ['time', { time: 'yesterday' }],
    ['audience', { audience: 'users' }],
    ['recipients', { recipients: 'a,b,c,d' }],
    ['recipients.1.user_id', { recipients: 'a,,b' }],
    ['recipients.0', { recipients: '["a"]' }],
    ['recipients.0.name', { recipients: '[{"user_id":"a","name":1}]' }],
    ['removerecipients.0', { recipients: 'a', removerecipients: 'a' }],
    ['workspacedata', { workspacedata: 'text' }],
    ['collapsekey', { retract: 'true' }],
    ['retract', { retract: 'yes' }],
    ['collapse_key', { collapse_key: 'k' }],
  ])('a fault of %s is named', (location, more) => {
    expect(read(more)).toMatchObject(faultAt(location));
  });

  test('a refusal says what the event called itself', () => {
    expect(read({ subject: 'r', time: 'never' })).toMatchObject({ names: NAMES });
  });
});

test('only the same source and id make the same key, in either mode', () => {
  const keyOf = ({ idempotencyKey }: { idempotencyKey?: string }) => idempotencyKey;
  const pairs = [
    ['/a', 'b1'],
    ['/ab', '1'],
    ['/a', 'b2'],
  ].map(([source, id]) => ({ source, id }));
  const keys = pairs.map((pair) => keyOf(structured(pair) as object));
  expect(new Set(keys).size).toBe(3);
  expect(pairs.map((pair) => keyOf(binary(pair) as object))).toEqual(keys);
});

test.each([
  ['Euro%20%E2%82%AC%20%f0%9f%98%80', 'Euro € 😀'],
  ['%2520', '%20'],
  ['100% sure', '100% sure'],
  ['"a \\"b\\" %41"', 'a "b" A'],
  [Buffer.from('é€').toString('latin1'), 'é€'],
  ['caf\xe9', 'café'],
])('the header %s means %s', (subject, reference) => {
  expect(binary({ subject })).toMatchObject({ reference });
});

test('in binary mode, what is not UTF-8 or not one JSON object is refused', () => {
  expect(binary({ subject: '%C0%A0' })).toMatchObject(faultAt('subject'));
  expect(binary({}, '{}', 'text/plain')).toMatchObject(faultAt('datacontenttype'));
  expect(binary({}, '[]')).toMatchObject(faultAt('data'));
  expect(binary({}, '{},"audience":"all"')).toMatchObject({ code: 'MALFORMED_JSON' });
  expect(binary({}, '{"a":[[[[1]]]]}')).toMatchObject(faultAt('event'));
  expect(binary({}, `{"a":"${'x'.repeat(2000)}"}`)).toMatchObject({ code: 'PAYLOAD_TOO_LARGE' });
});

test('no data is an empty object, whatever its type', () => {
  for (const draft of [
    binary({}, '', 'text/plain'),
    binary({}, 'null'),
    structured({ data: null }),
  ]) {
    expect(draft).toMatchObject({ data: Buffer.from('{}') });
  }
});

test('data_base64 holds the text of the data', () => {
  const data = Buffer.from('{"n": 1.10}');
  const data_base64 = data.toString('base64');
  expect(structured({ data_base64, datacontenttype: 'Application/X+JSON; v=1' })).toMatchObject({
    data,
  });
  expect(structured({ data_base64, data: {} })).toMatchObject(faultAt('data_base64'));
  expect(structured({ data_base64: `!${data_base64}` })).toMatchObject(faultAt('data_base64'));
  expect(structured({ data_base64, datacontenttype: 'image/png' })).toMatchObject(
    faultAt('datacontenttype'),
  );
});

test('a structured event may use the types of JSON, but no attribute twice or in capitals', () => {
  const typed = { workspace: 42, recipients: [{ user_id: 'a' }], collapsekey: 'k', retract: true };
  expect(structured(typed)).toMatchObject({
    workspace: '42',
    recipients: [{ userId: 'a' }],
    retract: true,
  });
  expect(structured({ subject: {} })).toMatchObject(faultAt('subject'));
  expect(structured({ Audience: 'recipients' })).toMatchObject(faultAt('Audience'));
  const deep = JSON.stringify(BASE).replace('"/s"', '['.repeat(50_000) + ']'.repeat(50_000));
  const roomy = { ...LIMITS, maxEventBytes: 200_000 };
  expect(readStructuredEvent(Buffer.from(deep), roomy)).toMatchObject(faultAt('source'));
  const twice = Buffer.from(JSON.stringify(BASE).replace('{', '{"\\u0069d":"2",'));
  expect(readStructuredEvent(twice, LIMITS)).toMatchObject(faultAt('id'));
});

test.each([
  ['{}', faultAt('batch')],
  ['[{},{},{},{}]', faultAt('batch')],
  ['[{} {}]', { code: 'MALFORMED_JSON' }],
  ['[{},]', { code: 'MALFORMED_JSON' }],
  ['[{}] x', { code: 'MALFORMED_JSON' }],
  [`["${'x'.repeat(5000)}"]`, { code: 'PAYLOAD_TOO_LARGE' }],
])('a batch is refused as a whole (%#)', (text, refusal) => {
  expect(splitStructuredBatch(Buffer.from(text), LIMITS)).toMatchObject(refusal);
});

test('a refused event of any batch or message says what it called itself', () => {
  const readEach = (events) => events.map((event) => event.read().names);
  const bad = [{ data: 1 }, { data: { text: 'x'.repeat(2000) } }];
  const cloud = bad.map((more) => ({ ...BASE, subject: 'r', ...more }));
  const events = bad.map((more) => ({ ...NAMES, ...more }));
  expect(readEach(splitStructuredBatch(json(cloud), LIMITS))).toEqual([NAMES, NAMES]);
  expect(readEach(splitBatch(json({ events }), LIMITS))).toEqual([NAMES, NAMES]);
  expect(readMessage({ ...NAMES, data: Buffer.from('{') }, LIMITS)).toMatchObject({ names: NAMES });
});
