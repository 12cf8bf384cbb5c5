import { deepStrictEqual } from 'node:assert';
import { isUtf8 } from 'node:buffer';
import fc from 'fast-check';
import { damaged, fuzz } from '../../../test/support/fuzz';
import {
  documentOf,
  eventText,
  JSON_TOKENS,
  jsonValue,
  parsed,
} from '../../../test/support/json-text';
import { readEvent, Refusal } from '.';
import { nameOf, scanContainer, skipSpace, spanOfValue } from './scanner';

const LIMITS = { maxEventBytes: 1e6, maxEventDepth: 256, maxRecipients: 100 };

const scanAll = (json, start, nameStart = start) => scanContainer(json, start, nameStart, scanAll);

/** Builds the value from the scanner's spans, checking each against `JSON.parse` on the way. */
function valueAt(json: Buffer, { children, ...span }) {
  const text = json.toString('utf8', span.start, span.end);
  deepStrictEqual(text, text.trim());
  deepStrictEqual(spanOfValue(json, span.start, span.nameStart), span);
  if (!/^[[{]/.test(text)) return (deepStrictEqual(span.depth, 0), JSON.parse(text));
  deepStrictEqual(span.depth, 1 + Math.max(0, ...children.map(({ depth }) => depth)));
  const value = text.startsWith('[')
    ? children.map((child) => valueAt(json, child))
    : Object.fromEntries(children.map((child) => [nameOf(json, child), valueAt(json, child)]));
  deepStrictEqual(value, JSON.parse(text));
  return value;
}

test('the scanner finds the values that JSON.parse finds, and ends on any other bytes', () => {
  const valid = jsonValue.map((text) => Buffer.from(` ${text}\n`));
  const seen = new Set();
  fuzz(fc.oneof(valid, damaged(valid, JSON_TOKENS)), (json) => {
    const tree = scanAll(json, skipSpace(json, 0));
    const expected = parsed(json);
    seen.add(expected !== undefined);
    if (expected) deepStrictEqual(valueAt(json, tree), expected.value);
  });
  expect(seen).toEqual(new Set([true, false]));
});

function checkPayloads(draft, event): void {
  const payloads = [
    [draft.data, event.data],
    [draft.workspaceData, event.workspace_data],
    ...draft.recipients.map(({ data }, index) => [data, event.recipients[index].data]),
  ];
  for (const [bytes, value] of payloads) {
    deepStrictEqual(bytes && JSON.parse(bytes.toString()), value ?? undefined);
  }
}

test('an event in any spelling is read, with the payloads that JSON.parse finds', () => {
  fuzz(documentOf(eventText), (json) => {
    const draft = readEvent(json, LIMITS);
    expect(draft).not.toBeInstanceOf(Refusal);
    checkPayloads(draft, parsed(json).value);
  });
});

test('a damaged event is called malformed exactly when it is not JSON in UTF-8', () => {
  const seen = new Set();
  fuzz(damaged(documentOf(eventText), JSON_TOKENS), (json) => {
    const [result, expected] = [readEvent(json, LIMITS), isUtf8(json) && parsed(json)];
    const code = result instanceof Refusal ? result.code : 'read';
    seen.add(code);
    deepStrictEqual(code === 'MALFORMED_JSON', !expected);
    if (code === 'read') checkPayloads(result, expected.value);
  });
  expect([...seen]).toEqual(expect.arrayContaining(['read', 'MALFORMED_JSON']));
});
