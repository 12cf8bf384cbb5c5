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
import { findCrowdedField, findRepeatedName, measure, readEvent, Refusal } from '.';
import { startOfValue } from './json';
import { isContainerAt, nameOf, scanContainer, skipSpace, spanOfValue } from './scanner';
import { checkContainer } from './valid-json';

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

test('a container is called valid exactly when JSON.parse takes it', () => {
  const valid = jsonValue.map((text) => Buffer.from(`[${text}]`));
  const tokens = [...JSON_TOKENS, ...'E+19tfu/x\t\x1f\x7f', 'true', '\\u00aF', '1e5', '"a":'];
  const seen = new Set();
  fuzz(fc.oneof(valid, damaged(valid, tokens), damaged(valid, tokens)), (json) => {
    if (!isContainerAt(json, 0)) return;
    const { end, depth } = spanOfValue(json, 0);
    const isValid = parsed(json.subarray(0, end)) !== undefined;
    seen.add(isValid);
    deepStrictEqual(checkContainer(json, 0), isValid ? { end, depth } : undefined);
  });
  expect(seen).toEqual(new Set([true, false]));
});

const membersIn = (value): number =>
  typeof value === 'object' && value !== null
    ? Object.values(value).reduce<number>((sum, each) => sum + 1 + membersIn(each), 0)
    : 0;
const childrenIn = ({ children }): number =>
  children.reduce((sum, child) => sum + 1 + childrenIn(child), 0);

test('a name is called repeated exactly when JSON.parse drops a member, and no value is missed', () => {
  const seen = new Set();
  fuzz(documentOf(jsonValue), (json) => {
    const [kept, written] = [
      membersIn(parsed(json).value),
      childrenIn(scanAll(json, startOfValue(json))),
    ];
    seen.add(kept < written);
    deepStrictEqual(findRepeatedName(json) !== undefined, kept < written);
    deepStrictEqual(measure(json).values > written, true);
  });
  expect(seen).toEqual(new Set([true, false]));
});

test('the search for a crowded field ends on any bytes, with a name that they hold', () => {
  fuzz(damaged(documentOf(eventText), JSON_TOKENS), (json) => {
    const name = findCrowdedField(json, 2);
    deepStrictEqual(name === undefined || json.includes(`"${name}"`), true);
  });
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
