import { asWritten, type Catalog, jsonAsWritten, type ProfileDocument } from '@hookjet/profiles';
import type { AuditValue, FieldChange } from '@hookjet/storage';
import { isObject } from '../../http';
import { changesBetween } from '../audit/field-changes';

/** Each of these is one value, in which the order of the members counts. */
const WHOLE = /^(envelope|workspace_envelope|test_event\.data|(definitions|event_types)\..+)$/s;

/** A longer list would be cut down as a set is, which hides a change of order. */
const MAX_ITEMS = 20;

const textOf = (value: unknown): string => jsonAsWritten([value]).slice(1, -1);

/** The order of an entry's own fields means nothing. */
function tidied(fields: Record<string, unknown>, name: string): object {
  const sorted = Object.entries(fields).sort(([a], [b]) => a.localeCompare(b, 'en'));
  return { name, ...Object.fromEntries(sorted) };
}

function* entriesOf(types: unknown): Generator<[string, unknown]> {
  const named = Array.isArray(types)
    ? (types as Catalog).map((entry) => [String(entry.name), entry] as const)
    : Object.entries(types ?? {});
  for (const [name, entry] of named)
    yield [`event_types.${name}`, isObject(entry) ? tidied(entry, name) : entry];
}

function* fieldsOf(value: unknown, path = ''): Generator<[string, unknown]> {
  if (path === 'event_types' && value !== null) yield* entriesOf(value);
  else if (!isObject(value) || WHOLE.test(path)) yield [path, value];
  else {
    for (const [name, member] of Object.entries(value))
      yield* fieldsOf(member, path ? `${path}.${name}` : name);
  }
}

const isShortList = (value: unknown): value is string[] =>
  Array.isArray(value) &&
  value.length <= MAX_ITEMS &&
  value.every((item) => typeof item === 'string');

function shown(value: unknown = null): AuditValue {
  return value === null || typeof value !== 'object' || isShortList(value)
    ? (value as AuditValue)
    : textOf(value);
}

function changeOf(field: string, from: unknown, to: unknown): FieldChange[] {
  const changes = changesBetween({ [field]: shown(from) }, { [field]: shown(to) });
  if (changes.length > 0) return changes;
  // They are lists in another order, or one is absent and inherits where the other is null.
  const [was, is] = [from, to].map((value) => (value === undefined ? null : textOf(value)));
  return changesBetween({ [field]: was }, { [field]: is });
}

/** An entry of the catalog that stays is told field by field. */
function changesOf(field: string, from: unknown, to: unknown): FieldChange[] {
  if (!field.startsWith('event_types.') || !isObject(from) || !isObject(to))
    return changeOf(field, from, to);
  return Object.keys({ ...from, ...to }).flatMap((name) =>
    changeOf(`${field}.${name}`, from[name], to[name]),
  );
}

const namesIn = ({ event_types: types }: ProfileDocument): string[] | undefined =>
  Array.isArray(types) ? (types as Catalog).map(({ name }) => String(name)) : undefined;

/** What no single entry shows: that a list of them came or went, or is in another order. */
function listChanges(before: ProfileDocument, after: ProfileDocument): FieldChange[] {
  const [from, to] = [namesIn(before), namesIn(after)];
  const order = (names?: string[], others?: string[]): string | undefined => {
    const kept = new Set(others);
    return names?.filter((name) => kept.has(name)).join(' ');
  };
  return order(from, to) === order(to, from) ? [] : changeOf('event_types', from, to);
}

/**
 * The fields in which two valid documents differ, by dotted path, with each entry of the catalog as
 * `event_types.NAME`. An object is given as its JSON, and a long value only where it differs.
 */
export function profileChanges(before: ProfileDocument, after: ProfileDocument): FieldChange[] {
  const from = new Map(fieldsOf(asWritten(before)));
  const to = new Map(fieldsOf(asWritten(after)));
  const list = listChanges(before, after);
  const differs = (field: string): boolean =>
    from.has(field) !== to.has(field) || textOf(from.get(field)) !== textOf(to.get(field));
  // Null that gives way to fields, or takes their place, is told by those.
  const isTold = (field: string): boolean =>
    (field === 'event_types' && list.length > 0) ||
    [...from.keys(), ...to.keys()].some((other) => other.startsWith(`${field}.`));
  const isNull = (field: string): boolean => (from.get(field) ?? to.get(field) ?? null) === null;
  return [...new Set([...from.keys(), ...to.keys()])]
    .filter((field) => differs(field) && !(isNull(field) && isTold(field)))
    .flatMap((field) => changesOf(field, from.get(field), to.get(field)))
    .concat(list);
}
