import { changesBetween, draftOf, MASK } from './draft';
import { describeChanges, rebase } from './rebase';

const saved = {
  scope: 'workspace',
  url: 'https://example.com/',
  name: 'Before',
  event_types: ['a', 'b', 'c'],
  headers: { Kept: MASK, 'I-Remove': MASK, 'They-Remove': MASK, 'I-Replace': MASK },
} as const;
const before = draftOf(saved);

test('of lists, what either of us added is added, and what either removed is removed', () => {
  const [kept, , theyRemove, iReplace] = before.headers;
  const mine = {
    ...before,
    event_types: ['b', 'c', 'mine'],
    headers: [
      kept,
      theyRemove,
      { ...iReplace, value: 'new' },
      { key: '1', name: 'Mine', value: 'm' },
    ],
  };
  const theirs = draftOf({
    ...saved,
    event_types: ['a', 'c', 'theirs'],
    headers: { Kept: MASK, 'I-Remove': MASK, 'I-Replace': MASK, Theirs: MASK },
  });
  expect(changesBetween(theirs, rebase(before, mine, theirs))).toEqual({
    event_types: ['c', 'theirs', 'mine'],
    headers: { Kept: MASK, Theirs: MASK, 'I-Replace': 'new', Mine: 'm' },
  });
});

test('a field that we both changed stays mine, and I am told what theirs is', () => {
  const mine = { ...before, name: 'Mine' };
  const theirs = draftOf({ ...saved, name: 'Theirs', rate_limit: 0.5 });
  expect(changesBetween(theirs, rebase(before, mine, theirs))).toEqual({ name: 'Mine' });
  expect(describeChanges(before, mine, theirs)).toEqual([
    'Name: Theirs (saving replaces this with yours)',
    'Rate limit: 0.5 requests a second (30 a minute)',
  ]);
});
