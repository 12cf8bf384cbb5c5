import { Failure } from '../failure';

export type HeaderFields = Record<string, string>;

/** `stored` has masked values, which keep the real ones when they are sent back. */
export function editHeaders(
  stored: HeaderFields,
  set: HeaderFields,
  removed: string[],
): HeaderFields {
  const includes = (names: string[], name: string): boolean =>
    names.some((each) => each.toLowerCase() === name.toLowerCase());
  const missing = removed.find((name) => !includes(Object.keys(stored), name));
  if (missing !== undefined) throw new Failure(`The endpoint has no header ${missing}`);
  const both = removed.find((name) => includes(Object.keys(set), name));
  if (both !== undefined) throw new Failure(`The header ${both} cannot be both set and removed`);

  const named = [...Object.keys(set), ...removed];
  const kept = Object.entries(stored).filter(([name]) => !includes(named, name));
  return { ...Object.fromEntries(kept), ...set };
}
