import type { AcceptedEvent } from '@hookjet/records';
import { differenceBetween } from './same-event';

const withData = (data: string) =>
  ({ head: { type: 't' }, data: Buffer.from(data), recipients: [] }) as unknown as AcceptedEvent;
const nested = (inner: string) => `{"a":${'['.repeat(1998)}${inner}${']'.repeat(1998)}}`;

it.each([
  ['{"a":1,"b":{"c":[1,2],"d":null}}', '{ "b": {"d": null, "c": [1, 2]},\r\n "a": 1 }'],
  ['{"é":"/é"}', '{"\\u00e9":"\\/\\u00E9"}'],
  ['{"n":[1.10,100,0,0.05]}', '{"n":[1.1,1E+2,-0.0,5e-2]}'],
])('%s is repeated by %s', (one, other) => {
  expect(differenceBetween(withData(one), withData(other))).toBeUndefined();
});

it.each([
  ['{"n":9007199254740993}', '{"n":9007199254740992}'],
  ['{"n":1e400}', '{"n":1e401}'],
  ['{"n":10}', '{"n":1}'],
  ['{"n":-1}', '{"n":1}'],
  ['{"n":1}', '{"n":"1e0"}'],
  ['{"n":[1,2]}', '{"n":[2,1]}'],
  ['{"n":[]}', '{"n":{}}'],
  ['{"n":null}', '{}'],
  ['{"s":"a b"}', '{"s":"a  b"}'],
])('%s differs from %s', (one, other) => {
  expect(differenceBetween(withData(one), withData(other))).toBe('data');
});

it('compares data as deep as an event can be', () => {
  expect(differenceBetween(withData(nested('1')), withData(nested(' 1')))).toBeUndefined();
  expect(differenceBetween(withData(nested('1')), withData(nested('2')))).toBe('data');
});
