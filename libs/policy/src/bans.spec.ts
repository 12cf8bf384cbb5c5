import { firstStampAt, type WorkspaceUid } from '@hookjet/records';
import { Bans, LISTED_IN_MEMORY } from './bans';

const workspace = 1 as WorkspaceUid;
const eventAt = (time: number, eventType = 'invoice.paid') => ({
  acceptance: firstStampAt(time),
  eventId: `e${time}`,
  eventType,
});
const kind = 'erasure';
const before = firstStampAt(1000);

test("another workspace's job bans nothing here", () => {
  expect(Bans.of(workspace, [{ kind, before, workspaces: [2 as WorkspaceUid] }], [])).toBeNull();
});

test('what a delivery knows of its event needs no finding', () => {
  const selection = { kind, from: firstStampAt(10), before, eventTypes: ['invoice.*'] };
  const bans = Bans.of(workspace, [selection, { kind, before, eventIds: ['e5'] }], []);
  const events = [eventAt(5), eventAt(9), eventAt(10), eventAt(10, 'other'), eventAt(1000)];
  expect(events.map((each) => bans.covers(each))).toEqual([true, false, true, false, false]);
});

test.each([{ reference: 'r' }, { recipient: 'ann' }, { producerKeyId: 'k' }, { source: 's' }])(
  '%j leaves an earlier event in doubt until it is in the log',
  (fields) => {
    const bans = Bans.of(workspace, [{ kind, before, ...fields }], []);
    const traits = { reference: 'r', producerKeyId: 'k', source: 's', recipients: ['ann'] };
    expect(bans.covers(eventAt(1000))).toBe(false);
    expect(bans.covers(eventAt(5), { listedBy: null })).toBeUndefined();
    expect(bans.covers(eventAt(5), { traits })).toBe(true);
    expect(bans.covers(eventAt(5), { traits: { recipients: [] } })).toBe(false);
  },
);

test('only an event that is older than all the erased ones in memory is in doubt', () => {
  const erased = Array.from(
    { length: LISTED_IN_MEMORY },
    (_, n) => [firstStampAt(1000 - 2 * n), kind] as const,
  );
  const bans = Bans.of(workspace, [], erased);
  expect([1001, 1000, 999, 5].map((time) => bans.covers(eventAt(time)))).toEqual([
    false,
    true,
    false,
    undefined,
  ]);
  expect(([kind, null] as const).map((listedBy) => bans.covers(eventAt(5), { listedBy }))).toEqual([
    true,
    false,
  ]);
  expect(Bans.of(workspace, [], erased.slice(1)).covers(eventAt(5))).toBe(false);
});

test('it says which kind of job bans an event', () => {
  const withdrawal = { kind: 'withdrawal', before, eventIds: ['e5'] } as const;
  const bans = Bans.of(workspace, [withdrawal], [[firstStampAt(6), 'erasure']]);
  expect([5, 6, 7].map((time) => bans.kindOf(eventAt(time)))).toEqual([
    'withdrawal',
    'erasure',
    null,
  ]);
});
