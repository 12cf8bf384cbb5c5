import { firstStampAt, type WorkspaceUid } from '@hookjet/records';
import { Bans, ERASED_IN_MEMORY } from './bans';

const workspace = 1 as WorkspaceUid;
const eventAt = (time: number, eventType = 'invoice.paid') => ({
  acceptance: firstStampAt(time),
  eventId: `e${time}`,
  eventType,
});
const before = firstStampAt(1000);

test("another workspace's job bans nothing here", () => {
  expect(Bans.of(workspace, [{ before, workspaces: [2 as WorkspaceUid] }], [])).toBeNull();
});

test('what a delivery knows of its event needs no finding', () => {
  const selection = { from: firstStampAt(10), before, eventTypes: ['invoice.*'] };
  const bans = Bans.of(workspace, [selection, { before, eventIds: ['e5'] }], []);
  const events = [eventAt(5), eventAt(9), eventAt(10), eventAt(10, 'other'), eventAt(1000)];
  expect(events.map((each) => bans.covers(each))).toEqual([true, false, true, false, false]);
});

test.each([{ reference: 'r' }, { recipient: 'ann' }, { producerKeyId: 'k' }])(
  '%j leaves an earlier event in doubt until it is in the log',
  (fields) => {
    const bans = Bans.of(workspace, [{ before, ...fields }], []);
    const traits = { reference: 'r', producerKeyId: 'k', recipients: ['ann'] };
    expect(bans.covers(eventAt(1000))).toBe(false);
    expect(bans.covers(eventAt(5), { isErased: false })).toBeUndefined();
    expect(bans.covers(eventAt(5), { traits })).toBe(true);
    expect(bans.covers(eventAt(5), { traits: { recipients: [] } })).toBe(false);
  },
);

test('only an event that is older than all the erased ones in memory is in doubt', () => {
  const erased = Array.from({ length: ERASED_IN_MEMORY }, (_, n) => firstStampAt(1000 - 2 * n));
  const bans = Bans.of(workspace, [], erased);
  expect([1001, 1000, 999, 5].map((time) => bans.covers(eventAt(time)))).toEqual([
    false,
    true,
    false,
    undefined,
  ]);
  expect([true, false].map((isErased) => bans.covers(eventAt(5), { isErased }))).toEqual([
    true,
    false,
  ]);
  expect(Bans.of(workspace, [], erased.slice(1)).covers(eventAt(5))).toBe(false);
});
