import { messageIdFor, newEndpointId, newEventId, ProfileBook } from '.';

const book = new ProfileBook();
const ULID = '0[0-9a-hjkmnp-tv-z]{25}';

test.each([
  ['standard', `evt_${ULID}`, `ep_${ULID}`],
  ['syncwords', `evt_${ULID}`, `wh_${ULID}`],
  ['faylee', '[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}', '9'],
  ['fellow', `evt_${ULID}`, '[A-Za-z0-9]{16}'],
])('%s has ids of its own shape', (name, event, endpoint) => {
  expect(newEventId(book.get(name))).toMatch(new RegExp(`^${event}$`));
  expect(newEndpointId(book.get(name), 9)).toMatch(new RegExp(`^${endpoint}$`));
});

test('each recipient gets a lasting id of their own, where the profile derives one', () => {
  const ids = () =>
    ['u1', 'u2', 'null', null].map((user) => messageIdFor(book.get('fellow'), 'e1', user));
  expect(new Set(ids()).size).toBe(4);
  expect(ids()).toEqual(ids());
  expect(messageIdFor(book.get('standard'), 'e1', 'u1')).toBeUndefined();
});
