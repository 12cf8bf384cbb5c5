import { deepStrictEqual, ok } from 'node:assert';
import fc from 'fast-check';
import { damaged, fuzz } from '../../../test/support/fuzz';
import {
  documentOf,
  eventText,
  joined,
  JSON_TOKENS,
  jsonValue,
  listOf,
  parsed,
  space,
} from '../../../test/support/json-text';
import { BrokenBatch, splitBatch } from './read-batch';
import { Refusal } from './refusal';

const LIMITS = {
  maxEventBytes: 1e6,
  maxEventDepth: 256,
  maxRecipients: 100,
  maxBatchEvents: 100,
  maxBatchBytes: 1e7,
};

// Most are short, so that damage often falls between the events, where only the scanner looks.
const short = fc.constantFrom('{"workspace":"w","type":"t","data":{}}', '{}', '0', '-1.5', '""');
const events = listOf(fc.oneof(short, short, short, jsonValue, eventText));
const batches = documentOf(
  joined('{', space, '"events"', space, ':', space, '[', events, ']', space, '}'),
);

/** Each event's draft or refusal, or the refusal of the whole. */
function read(json: Buffer) {
  const unread = splitBatch(json, LIMITS);
  if (unread instanceof Refusal) return unread;
  const results = unread.map((event) => event.read());
  return results.find((result) => result instanceof BrokenBatch)?.refusal ?? results;
}

test('a batch is taken exactly when JSON.parse finds only a list of events in it', () => {
  const seen = new Set();
  fuzz(fc.oneof(batches, damaged(batches, JSON_TOKENS), damaged(batches, JSON_TOKENS)), (json) => {
    const [results, expected] = [read(json), parsed(json)];
    seen.add(results instanceof Refusal);
    const list = expected?.value?.events;
    const isBatch = Array.isArray(list) && Object.keys(expected.value).length === 1;
    deepStrictEqual(!(results instanceof Refusal), isBatch);
    if (results instanceof Refusal) return ok(!expected || results.code !== 'MALFORMED_JSON');
    deepStrictEqual(results.length, list.length);
    for (const [index, draft] of results.entries()) {
      if (draft instanceof Refusal) continue;
      deepStrictEqual(JSON.parse(draft.data.toString()), list[index].data);
    }
  });
  expect(seen).toEqual(new Set([true, false]));
});
