import { ProfileBook } from '@hookjet/profiles';
import { afterAnswer, afterStart, NO_ATTEMPTS } from './admission';
import { earliestStart, placeOfNew, triage } from './decisions';
import { afterWrite, beforeWrite, EMPTY_QUEUE, reviewConsumer } from './queue-state';
import { readAhead } from './read-ahead';

const NOW = 1_000_000;
const standard = new ProfileBook().get('standard');
const nobody = { length: 0, bytes: 0, hasNew: false };

const state = ({ endpoint = {}, admission = {}, queue = {}, health = {}, ...rest } = {}) => ({
  endpoint: {
    ...{ profile: standard, active: true, blockedBy: null, enabledRevision: 1 },
    ...{ suspended: false, resumedAt: 0, workspaceRateLimit: null, hastenings: [] },
    ...{ ordered: false, rateLimit: null, ...endpoint },
  },
  admission: { ...NO_ATTEMPTS, ...admission },
  queue: { ...EMPTY_QUEUE, ...queue },
  health: { paused: false, disabled: false, backOffUntil: 0, ...health },
  shareIsTight: false,
  shareIsFull: false,
  ...rest,
});

const delivery = ({ dueAt = undefined, ...rest } = {}) => ({
  revision: 1,
  progress: { attempt: 1, step: 0, runStartedAt: NOW, dueAt },
  ...rest,
});

test.each([
  ['is suspended', { endpoint: { suspended: true } }],
  ['belongs to a workspace that has used up its memory', { shareIsFull: true }],
])('a new delivery goes to the queue of an endpoint that %s', (_case, parts) => {
  expect(placeOfNew(delivery(), state(parts), nobody, NOW)).toBe('queue');
});

test.each([
  ['send', 'a new one', {}, {}],
  ['cancel', 'one whose endpoint is off', {}, { endpoint: { active: false } }],
  ['cancel', 'one whose endpoint is blocked', {}, { endpoint: { blockedBy: 'key_deleted' } }],
  ['cancel', 'one whose endpoint has failed for good', {}, { health: { disabled: true } }],
  ['cancel', 'one from before it was last turned on', {}, { endpoint: { enabledRevision: 2 } }],
  ['expire', 'one that has been due for too long', { dueAt: NOW - 5001 }, {}],
  ['send', 'one whose endpoint is suspended', { dueAt: 0 }, { endpoint: { suspended: true } }],
  ['send', 'one that was held by a suspension', { dueAt: 0 }, { endpoint: { resumedAt: NOW - 1 } }],
  ['defer', 'a retry that is not due', { dueAt: NOW + 1 }, {}],
  [
    'send',
    'an ordered one, which waits in memory',
    { dueAt: NOW + 1 },
    { endpoint: { ordered: true } },
  ],
])('triage says %s for %s', (verdict, _case, fields, parts) => {
  expect(triage(delivery(fields), state(parts), 5000, NOW)).toBe(verdict);
});

test.each([
  ['last', 'nothing is in the way', {}, {}],
  ['queue', 'the endpoint is ordered', { manual: true }, { endpoint: { ordered: true } }],
  ['first', 'a person asked for it', { manual: true }, { health: { backOffUntil: NOW + 1 } }],
  ['queue', 'the receiver asked for a wait', {}, { health: { backOffUntil: NOW + 1 } }],
  ['first', 'it can be a probe', {}, { health: { paused: true } }],
  ['queue', 'a probe is open', {}, { health: { paused: true }, admission: { open: 1 } }],
  ['queue', 'a first attempt is queued', {}, { queue: beforeWrite(EMPTY_QUEUE, true) }],
  ['last', 'only a retry is queued', {}, { queue: beforeWrite(EMPTY_QUEUE, false) }],
  ['queue', 'a slow endpoint is full', {}, { admission: { slow: true, open: 64 } }],
  ['last', 'a quick endpoint is full', {}, { admission: { open: 64 } }],
])('a new delivery goes %s when %s', (place, _case, fields, parts) => {
  expect(placeOfNew(delivery(fields), state(parts), nobody, NOW)).toBe(place);
});

test('under a slow limit, a manual retry waits in the queue, and a read is a whole number', () => {
  const limited = (rateLimit: number) => state({ endpoint: { rateLimit } });
  const manual = { ...delivery(), manual: 'retry' };
  const places = [0.5, 1 / 60].map((limit) => placeOfNew(manual, limited(limit), nobody, NOW));
  expect(places).toEqual(['first', 'queue']);
  expect(readAhead(limited(1.5), nobody, false)).toBe(17);
});

test('no more wait in memory than the rate limit lets go in half a second', () => {
  const limited = state({ endpoint: { rateLimit: 10 } });
  const places = [4, 5].map((length) =>
    placeOfNew(delivery(), limited, { ...nobody, length }, NOW),
  );
  expect(places).toEqual(['last', 'queue']);
});

test.each([
  [NOW, 'nothing is in the way', {}, {}],
  [NOW + 5, 'it is not due', { dueAt: NOW + 5 }, {}],
  [
    NOW + 9,
    'a back-off ends later still',
    { dueAt: NOW + 5 },
    { health: { backOffUntil: NOW + 9 } },
  ],
  [
    0,
    'a person asked for it',
    { manual: true },
    { health: { backOffUntil: NOW + 9, paused: true } },
  ],
  [Infinity, 'every slot is taken', { manual: true }, { admission: { open: 64 } }],
  [Infinity, 'open attempts take 8 MiB', {}, { admission: { open: 1, openBytes: 2 ** 23 } }],
  [Infinity, 'memory is tight', {}, { admission: { open: 1, slow: true }, shareIsTight: true }],
  [
    Infinity,
    "an ordered one is behind a later release's",
    { sequence: 8 },
    { endpoint: { ordered: true }, queue: { firstUnreadable: 7 } },
  ],
  [
    Infinity,
    'the first attempt after a back-off is open',
    {},
    { health: { backOffUntil: NOW - 5 }, admission: afterStart(NO_ATTEMPTS, 1, NOW - 1) },
  ],
  [
    Infinity,
    'the last probe was too recent',
    { sequence: 1 },
    { health: { paused: true }, admission: { lastAnsweredAt: NOW - 9999 } },
  ],
])('the earliest start is %d when %s', (start, _case, fields, parts) => {
  expect(earliestStart(delivery(fields), false, state(parts), NOW)).toBe(start);
});

test.each([
  [{ errorCode: 'connection_timeout' }, NOW + 500],
  [{ errorCode: 'http_500', status: 500 }, NOW],
  [{ errorCode: 'interrupted' }, NOW],
])("after %j, a profile's wait for no answer lets the next start at %d", (outcome, start) => {
  const answer = { attempt: { startedAt: NOW - 1 }, outcome };
  const open = afterStart(NO_ATTEMPTS, 1, NOW - 1);
  const admission = afterAnswer(open, 1, answer, { unansweredBackoff: 500 }, NOW);
  expect(earliestStart(delivery(), false, state({ admission }), NOW)).toBe(start);
});

test('a queue is read ahead by about what can be sent', () => {
  const ahead = (parts, length = 0, isTight = false) =>
    readAhead(state(parts), { length, bytes: 0 }, isTight);
  expect([ahead({}), ahead({}, 128), ahead({ endpoint: { rateLimit: 4 } })]).toEqual([256, 0, 20]);
  expect([ahead({ admission: { slow: true } }), ahead({}, 0, true), ahead({}, 1, true)]).toEqual([
    16, 1, 0,
  ]);
});

test.each([
  ['close', 'it is empty', {}, EMPTY_QUEUE],
  ['close', 'its next retry is far off', { earliestDeferred: NOW + 121_000 }, EMPTY_QUEUE],
  ['keep', 'its next retry is near', { earliestDeferred: NOW + 60_000 }, EMPTY_QUEUE],
  ['replace', 'a retry is overdue', { earliestDeferred: NOW - 5000 }, EMPTY_QUEUE],
  ['replace', 'a write never came', {}, afterWrite(beforeWrite(EMPTY_QUEUE, true), true, 1, 0)],
  ['busy', 'an ack is owed', { unackedCount: 1 }, EMPTY_QUEUE],
  ['busy', 'it was just used', {}, { ...EMPTY_QUEUE, activeAt: NOW - 1 }],
])("a queue's consumer gets %s when %s", (verdict, _case, fields, queue) => {
  const idle = { isOpen: true, hasUnread: false, unackedCount: 0, earliestDeferred: Infinity };
  expect(reviewConsumer(queue, { ...idle, ...fields }, NOW)).toBe(verdict);
});
