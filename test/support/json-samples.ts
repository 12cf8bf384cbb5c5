import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { jsonValue } from './json-text';

/**
 * Objects whose text parsing and writing would change. TEST_JSON_SAMPLES may name a directory of
 * more values, such as JSONTestSuite's `test_parsing`.
 */
export function sampleData(): string[] {
  const directory = process.env.TEST_JSON_SAMPLES;
  const files = directory ? readdirSync(directory).filter((name) => name.startsWith('y_')) : [];
  return [
    ...['"\\u0000"', '{"a\\u0000b":1}', '{"b":1,"a":2,"b":3}', '"\\udc00\\ud800"', '"\u{10ffff}"'],
    ...[' [ 1.10 ,\r\n\t-0 ]\n', '123e-10000000', '1E+400', '"\\/\u2028\uffff\x7f"', `"'); --"`],
    ...fc.sample(jsonValue, { numRuns: 50, seed: 1 }),
    ...files.map((name) => readFileSync(join(String(directory), name), 'utf8')),
  ].map((sample) => `{"v": ${sample}}`);
}
