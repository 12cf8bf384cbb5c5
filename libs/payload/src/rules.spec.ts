import { ProfileBook } from '@hookjet/profiles';
import { BrokenBatch, checkDraft, readEvent, readMessage, Refusal, splitBatch } from './index';

const limits = {
  maxEventBytes: 2000,
  maxEventDepth: 6,
  maxRecipients: 3,
  maxBatchEvents: 4,
  maxBatchBytes: 3000,
};
const base = { workspace: 'acme', type: 'a.b', data: {} };
const text = (fields) => JSON.stringify({ ...base, ...fields });
const read = (json) => readEvent(Buffer.from(json), limits);
const locations = (refusal) => refusal?.errors?.map(({ location }) => location);
const nested = (levels) => (levels === 1 ? {} : { a: nested(levels - 1) });
const users = (count) => Array.from({ length: count }, (_, index) => ({ user_id: `u${index}` }));
const ofSize = (bytes) =>
  text({ data: { pad: 'x'.repeat(bytes - text({ data: { pad: '' } }).length) } });

describe('an event', () => {
  it.each([
    [{ workspace: undefined, type: undefined, data: undefined }, ['data', 'workspace', 'type']],
    [{ colour: 'red' }, ['colour']],
    [{ 7: 'seven' }, ['7']],
    [{ workspace: 17 }, ['workspace']],
    [{ type: 'a\r\nX-Evil: 1' }, ['type']],
    [{ type: 'café' }, ['type']],
    [{ id: '' }, ['id']],
    [{ id: 'a.b' }, ['id']],
    [{ id: 'x'.repeat(129) }, ['id']],
    [{ id: 'a\n' }, ['id']],
    [{ reference: 'a\0b' }, ['reference']],
    [{ reference: 'x'.repeat(256) }, ['reference']],
    [{ collapse_key: '\ud800' }, ['collapse_key']],
    [{ data: [] }, ['data']],
    [{ data: '{}' }, ['data']],
    [{ data: nested(6) }, ['event']],
    [{ workspace_data: 1 }, ['workspace_data']],
    [{ recipients: {} }, ['recipients']],
    [{ recipients: users(4) }, ['recipients']],
    [{ recipients: ['u1'] }, ['recipients.0']],
    [{ recipients: [{}] }, ['recipients.0.user_id']],
    [{ recipients: [{ user_id: 'u', name: 'U' }] }, ['recipients.0.name']],
    [{ recipients: [{ user_id: 'u', data: [] }] }, ['recipients.0.data']],
    [{ recipients: [{ user_id: 'u' }, { user_id: 'u' }] }, ['recipients.1.user_id']],
    [
      { recipients: users(1), remove_recipients: ['u0', null] },
      ['remove_recipients.0', 'remove_recipients.1'],
    ],
    [{ retract: 'yes' }, ['retract']],
    [{ retract: true }, ['collapse_key']],
    ...[
      '2026-02-30T00:00:00Z',
      '2026-09-28T10:00:04',
      '2026-09-28',
      '2026-09-28T25:00:00Z',
      '0000-01-01T00:00:00Z',
      1e30,
    ].map((time) => [{ occurred_at: time }, ['occurred_at']]),
  ])('with %j is refused at %j', (fields, expected) => {
    expect(locations(read(text(fields)))).toEqual(expected);
  });

  it.each([
    ['{"workspace":"a","type":"t","data":{},"d\\u0061ta":{}}', 'data'],
    ['{"workspace":"a","type":"t","data":{},"__proto__":{}}', '__proto__'],
    [
      '{"workspace":"a","type":"t","data":{},"recipients":[{"user_id":"a","user_id":"b"}]}',
      'recipients.0.user_id',
    ],
    ['[]', 'event'],
    ['null', 'event'],
  ])('written %s is refused at %s', (json, location) => {
    expect(locations(read(json))).toEqual([location]);
  });

  it.each([
    { data: nested(5) },
    { recipients: users(3) },
    { id: 'x'.repeat(128), reference: '注文 🚀' },
    { id: null, recipients: null, workspace_data: null, retract: null, occurred_at: null },
    { retract: true, collapse_key: 'k', data: undefined },
  ])('with %j is accepted', (fields) => {
    expect(read(text(fields))).toMatchObject({ workspace: 'acme', type: 'a.b' });
  });

  it.each([
    '2026-09-28T10:00:04.5Z',
    '2026-09-28t10:00:04.500999999z',
    '2026-09-28T12:00:04.500+02:00',
    '2026-09-28 04:30:04.500-0530',
    '2026-09-29T00:00:04,5+14',
  ])('that occurred at %s has the same time', (time) => {
    expect(read(text({ occurred_at: time })).occurredAt).toBe(Date.UTC(2026, 8, 28, 10, 0, 4, 500));
  });

  it('may be exactly at the size limit, a byte-order mark and line end aside', () => {
    expect(read(`\ufeff${ofSize(2000)}\r\n`)).toEqual(read(ofSize(2000)));
    expect(read(ofSize(2000)).size).toBe(2000);
    expect(read(ofSize(2001))).toMatchObject({
      code: 'PAYLOAD_TOO_LARGE',
      detail: expect.stringContaining('2000'),
    });
  });

  it.each([
    '',
    '{',
    '{"data":{"card":4242424242, "x":oops, "more": "text after"}}',
    '{"card":4242424242,"x":o}',
    '{}{}',
  ])('that is not JSON (%s) is refused without being quoted', (json) => {
    expect(read(json)).toMatchObject({
      code: 'MALFORMED_JSON',
      detail: expect.not.stringContaining('4242'),
    });
  });

  it('as a message cannot smuggle fields in through a payload', () => {
    const refusal = readMessage({ ...base, data: Buffer.from('{},"id":"x"') }, limits);
    expect(refusal).toMatchObject({
      code: 'MALFORMED_JSON',
      detail: expect.stringMatching(/^data /),
    });
  });
});

describe('a batch', () => {
  const readBatch = (json, given) => {
    const events = splitBatch(json, given);
    if (events instanceof Refusal) return events;
    const readings = events.map((event) => event.read());
    return readings.find((each) => each instanceof BrokenBatch)?.refusal ?? readings;
  };
  const batch = (...events) => readBatch(Buffer.from(`{"events":[${events}]}`, 'latin1'), limits);

  it('refuses each bad event in its place', () => {
    const results = batch(text({ data: { a: '\xc3' } }), '7', ofSize(2001), text({ id: 'good' }));
    expect(results.map((each) => each.code ?? each.id)).toEqual([
      'MALFORMED_JSON',
      'VALIDATION_ERROR',
      'PAYLOAD_TOO_LARGE',
      'good',
    ]);
  });

  it.each([
    '{"events":[{},]}',
    '{"events":[,{}]}',
    '{"events":[{} {}]}',
    '{"events":[{},{"a":}]}',
    '{"events":[{}}}',
    '{"events":[{}]}x',
    '{"events":[{}',
    '{"events" [{}]}',
    '{"events":[\ufeff{}]}',
    '',
  ])('is refused whole when it is not JSON: %s', (json) => {
    expect(readBatch(Buffer.from(json), limits).code).toBe('MALFORMED_JSON');
  });

  it('has its counts and sizes checked before anything is parsed', () => {
    const junk = `{"a":${'x'.repeat(2000)}}`;
    expect(batch('x', 'x', 'x', 'x', 'x').detail).toContain('limit of 4');
    expect(batch(junk).map(({ code }) => code)).toEqual(['PAYLOAD_TOO_LARGE']);
  });

  it('is refused whole when it is too long, too large or misshapen', () => {
    expect(batch(1, 2, 3, 4, 5).detail).toContain('limit of 4');
    expect(batch(ofSize(1500), ofSize(1486))).toHaveLength(2);
    expect(batch(ofSize(1500), ofSize(1487)).code).toBe('PAYLOAD_TOO_LARGE');
    for (const json of [
      '[]',
      '{}',
      '{"events":{}}',
      '{"events":[],"more":1}',
      '{"events":1,"events":[]}',
    ]) {
      expect(readBatch(Buffer.from(json), limits)).toBeInstanceOf(Refusal);
    }
  });
});

describe('against a profile', () => {
  const schema = {
    type: 'object',
    properties: { lines: { type: 'array', items: { type: 'integer' } } },
  };
  const own = { extends: 'standard', event_types: [{ name: 'a.b', description: 'A', schema }] };
  const profiles = new ProfileBook(new Map([['own', own]]));
  const completed = { type: 'action_item.completed' };

  it.each([
    ['standard', { data: { id: 1, type: 2 }, workspace_data: { toString: 3 } }, undefined],
    ['standard', { data: { a: 1 }, workspace_data: { a: 1 } }, ['workspace_data.a']],
    [
      'standard',
      { data: { a: 1 }, recipients: [{ user_id: 'u', data: { a: 2 } }] },
      ['recipients.0.data.a'],
    ],
    ['standard', { retract: true, collapse_key: 'k' }, ['retract']],
    ['faylee', { type: 'ping' }, ['type']],
    ['fellow', { type: 'a.b' }, ['type']],
    ['fellow', { ...completed, data: { event_type: 'x' } }, ['data.event_type']],
    ['fellow', { ...completed, workspace_data: { scope: 'x' } }, ['workspace_data.scope']],
    ['fellow', { ...completed, retract: true, collapse_key: 'k' }, undefined],
    ['own', { data: { lines: [1, 2] } }, undefined],
    ['own', { data: { lines: [1, 'two'] } }, ['data.lines.1']],
  ])('%s, %j has faults at %j', (name, fields, expected) => {
    expect(locations(checkDraft(read(text(fields)), profiles.get(name)))).toEqual(expected);
  });
});
