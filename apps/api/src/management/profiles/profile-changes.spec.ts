import { parseProfile } from '@hookjet/profiles';
import { profileChanges } from './profile-changes';

const between = (before: object, after: object) =>
  profileChanges({ ...before }, { ...after }).map(({ field, from, to }) => [field, from, to]);
const types = (...names: string[]) => ({ event_types: names.map((name) => ({ name })) });

test.each([
  [{ retry: { jitter: 0 }, timeout: '1s' }, { timeout: '1s', retry: { jitter: 0 } }, []],
  [{ event_types: [{ name: 'a', group: 'G' }] }, { event_types: [{ group: 'G', name: 'a' }] }, []],
  [{ retry: { jitter: 0 } }, { retry: { jitter: 0.5 } }, [['retry.jitter', 0, 0.5]]],
  [{}, { retry_after: null }, [['retry_after', null, 'null']]],
  [{ retry_after: null }, { retry_after: { max: '1h' } }, [['retry_after.max', null, '1h']]],
  [{ d: ['1s', '2s'] }, { d: ['2s', '1s'] }, [['d', '["1s","2s"]', '["2s","1s"]']]],
  [
    { envelope: { a: 1, b: 2 } },
    { envelope: { b: 2, a: 1 } },
    [['envelope', '{"a":1,"b":2}', '{"b":2,"a":1}']],
  ],
  [types('a', 'b.c'), types('a'), [['event_types.b.c', '{"name":"b.c"}', null]]],
  [
    { event_types: [{ name: 'a', group: 'G', example: { n: 1 } }] },
    { event_types: [{ name: 'a', group: 'G', example: { n: 2 }, deprecated: true }] },
    [
      ['event_types.a.example', '{"n":1}', '{"n":2}'],
      ['event_types.a.deprecated', null, true],
    ],
  ],
  [types('a', 'b'), types('b', 'a'), [['event_types', '["a","b"]', '["b","a"]']]],
  [{ event_types: null }, types(), [['event_types', null, []]]],
  [types('a'), { event_types: { a: {} } }, [['event_types', ['a'], null]]],
  [{}, { event_types: { a: null } }, [['event_types.a', null, 'null']]],
])('from %j to %j', (before, after, expected) => {
  expect(between(before, after)).toEqual(expected);
});

test('a number that is only written another way has changed', () => {
  const [before, after] = ['1.1', '1.10'].map((n) =>
    parseProfile(`{"definitions":{"A":{"const":${n}}}}`),
  );
  expect(profileChanges(before, after)).toEqual([
    { field: 'definitions.A', from: '{"const":1.1}', to: '{"const":1.10}' },
  ]);
});
