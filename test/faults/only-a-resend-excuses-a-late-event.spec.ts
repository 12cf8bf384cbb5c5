import { findLate } from './order';

/** The events a to e are offered at 1 to 5 seconds, and arrive a second apart from the tenth. */
function lateAmong(order: string, ...resends: object[]) {
  const offers = [...'abcde'].map((name, place) => ({
    name,
    way: 'rest',
    accepted: true,
    offeredAt: 1000 * (place + 1),
  }));
  const arrivals = new Map([...order].map((name, at) => [name, { firstAt: 1000 * (10 + at) }]));
  return findLate(
    [{ fault: { name: 'none' }, offers }] as never,
    { rest: { endpoints: [{ id: 'ep', arrivals }] } } as never,
    resends.map((resend) => ({ endpoint: 'ep', deliveries: 1, at: 9000, ...resend })),
  ).map(({ event, from_log }) => [event, from_log]);
}

it('the fault test names each event that comes late', () => {
  expect(lateAmong('abcde')).toEqual([]);
  expect(lateAmong('acdbe')).toEqual([['b', false]]);
});

it('a delivery that is sent from the log excuses one event', () => {
  expect(lateAmong('badce', {})).toEqual([
    ['a', true],
    ['c', false],
  ]);
});

it.each([
  ['to another endpoint', { endpoint: 'other' }],
  ['before the event was offered', { at: 1500 }],
  ['after the event had arrived', { at: 20_000 }],
])('one that was sent %s excuses none', (_, resend) => {
  expect(lateAmong('acdbe', resend)).toEqual([['b', false]]);
});
