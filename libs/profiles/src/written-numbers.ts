import { visit } from 'jsonc-parser';
import type { ProfileDocument } from './document';
import { isObject, type JsonObject } from './json';

// A number such as 9007199254740993 or 1.10 does not survive parsing. In the parts of a profile that
// are shown or sent as written, it travels as its text behind a NUL, which no string there can hold.

const KEPT_AS_WRITTEN = ['event_types', 'definitions', 'test_event'];
const MARKED = /"\\u0000([^"]+)"/g;

/** The documents that have such a number, each with its form as written. */
const WRITTEN = new WeakMap<ProfileDocument, ProfileDocument>();

/** Undefined if parsing alters no number of this JSON. */
function withMarks(json: string): string | undefined {
  const parts: string[] = [];
  let copied = 0;
  visit(json, {
    onLiteralValue(value: unknown, offset, length) {
      if (typeof value !== 'number') return;
      const text = json.slice(offset, offset + length);
      if (text === String(value)) return;
      parts.push(json.slice(copied, offset), `"\\u0000${text}"`);
      copied = offset + length;
    },
  });
  return parts.length > 0 ? parts.join('') + json.slice(copied) : undefined;
}

/** What comes of it is fit for `asWritten` only once it has passed its checks. */
export function parseProfile(json: string): ProfileDocument {
  const document = JSON.parse(json) as ProfileDocument;
  const marked = isObject(document) ? withMarks(json) : undefined;
  if (marked === undefined) return document;
  const fields = Object.entries(JSON.parse(marked) as JsonObject);
  const kept = fields.filter(([name]) => KEPT_AS_WRITTEN.includes(name));
  WRITTEN.set(document, { ...document, ...Object.fromEntries(kept) });
  return document;
}

/** Only for `jsonAsWritten`: its catalog and test event have marks in place of some numbers. */
export const asWritten = (document: ProfileDocument): ProfileDocument =>
  WRITTEN.get(document) ?? document;

/** `JSON.stringify` for anything that holds parts of a profile's catalog or test event. */
export function jsonAsWritten(
  value: object,
  replacer?: (name: string, value: unknown) => unknown,
): string {
  return JSON.stringify(value, replacer).replace(MARKED, '$1');
}
