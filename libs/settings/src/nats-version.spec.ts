import { isAtLeast, OLDEST_NATS } from '.';

it.each([
  ['2.9.25', false],
  ['2.10.7', false],
  ['2.10.26', false],
  ['2.10.27', true],
  ['2.10.100', true],
  ['2.11.0-RC.1', true],
  ['3.0.0', true],
  ['', false],
])('nats-server "%s" is recent enough: %s', (version, expected) => {
  expect(isAtLeast(version, OLDEST_NATS)).toBe(expected);
});
