import { firstStampAt } from '@hookjet/records';
import { ProfileBook, testEventData } from '.';

const book = new ProfileBook(
  new Map([
    ['bare', { envelope: { id: null, type: null, timestamp: null, data: null, '...': '{data}' } }],
    [
      'rich',
      {
        envelope: {
          timestamp: null,
          data: { object: '{data}', more: [1, null, '{scope}'] },
          created: '{occurred_at_unix}',
          title: 'To {workspace_name}{reference}',
          request: '{null}',
          live: true,
        },
      },
    ],
  ]),
);
const values = {
  event: { id: 'e1', type: 'a.b', occurredAt: 1500, acceptance: firstStampAt(2000) },
  workspace: { id: 'acme', name: 'A "{id}"', externalId: 7 },
};
const [occurred, accepted] = ['1970-01-01T00:00:01.500Z', '1970-01-01T00:00:02.000Z'];

function render(name, scope, members) {
  const envelope = book.get(name).envelope[scope];
  return envelope.before(values, members !== '') + members + envelope.after(values);
}

test.each([
  ['standard', 'user', (data) => ({ id: 'e1', type: 'a.b', timestamp: occurred, data })],
  ['syncwords', 'workspace', (data) => ({ id: 'e1', type: 'a.b', timestamp: occurred, data })],
  [
    'faylee',
    'workspace',
    (data) => ({
      id: 'e1',
      version: '1',
      type: 'a.b',
      created_at: occurred,
      workspace: { id: 7, name: 'A "{id}"' },
      data,
    }),
  ],
  ['faylee-legacy', 'workspace', (data) => ({ event: 'a.b', sent_at: accepted, ...data })],
  [
    'replaycore',
    'workspace',
    (data) => ({ event_id: 'e1', event: 'a.b', timestamp: occurred, data }),
  ],
  ['fellow', 'user', (data) => ({ event_type: 'a.b', ...data })],
  ['fellow', 'workspace', (data) => ({ event_type: 'a.b', scope: 'workspace', ...data })],
  ['bare', 'user', (data) => data],
  [
    'rich',
    'user',
    (data) => ({
      id: 'e1',
      type: 'a.b',
      data: { object: data, more: [1, null, 'user'] },
      created: 1,
      title: 'To A "{id}"',
      request: null,
      live: true,
    }),
  ],
])('%s wraps data, even empty data, for a %s endpoint', (name, scope, body) => {
  expect(render(name, scope, '"n":1')).toBe(JSON.stringify(body({ n: 1 })));
  expect(render(name, scope, '')).toBe(JSON.stringify(body({})));
});

test('only a flat envelope reserves names', () => {
  const reserved = ['fellow', 'faylee-legacy', 'faylee', 'bare'].map((name) => [
    ...book.get(name).reservedNames,
  ]);
  expect(reserved).toEqual([['event_type', 'scope'], ['event', 'sent_at'], [], []]);
});

test("a test event carries the endpoint, or the profile's own sample in its place", () => {
  const endpoint = { id: 'wh_1', url: 'https://hooks.test/"{endpoint_id}"' };
  const dataOf = (name) => JSON.parse(String(testEventData(book.get(name), endpoint)));
  expect(dataOf('syncwords')).toEqual({ webhook: endpoint });
  expect(Object.keys(dataOf('faylee'))).toEqual(['recording']);
});
