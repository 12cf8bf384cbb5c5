import { MASK } from '@hookjet/egress';
import type { AuditValue, FieldChange } from '@hookjet/storage';

const MAX_CHARACTERS = 500;
/** Of a long text, this much is kept before the first difference. */
const LEAD_CHARACTERS = 40;
const MAX_ITEMS = 20;

/** A value that is compared, and never written. */
export class Hidden {
  constructor(readonly value: string) {}
}

/** Something's settings, by their names in the API. One that is missing is null. */
export type Audited = Readonly<Record<string, AuditValue | Hidden | undefined>>;

const isList = (value: unknown): value is readonly string[] => Array.isArray(value);

/** The order of a list means nothing. */
const contentOf = (value: Audited[string]): string =>
  JSON.stringify(isList(value) ? [...value].sort() : (value ?? null));

const shown = (value: Audited[string]): AuditValue =>
  value instanceof Hidden ? MASK : (value ?? null);

const isLong = (value: AuditValue): boolean =>
  isList(value)
    ? value.length > MAX_ITEMS
    : typeof value === 'string' && [...value].length > MAX_CHARACTERS;

function whereItDiffers(value: AuditValue, other: AuditValue): AuditValue {
  if (isList(value)) {
    const others = new Set(isList(other) ? other : []);
    return value.filter((item) => !others.has(item)).slice(0, MAX_ITEMS);
  }
  if (typeof value !== 'string') return value;
  const [own, others] = [[...value], typeof other === 'string' ? [...other] : []];
  const first = own.findIndex((character, index) => character !== others[index]);
  const start = Math.max(0, (first < 0 ? own.length : first) - LEAD_CHARACTERS);
  const end = start + MAX_CHARACTERS;
  return (start > 0 ? '…' : '') + own.slice(start, end).join('') + (end < own.length ? '…' : '');
}

export function changesBetween(before: Audited, after: Audited): FieldChange[] {
  return Object.keys({ ...before, ...after })
    .filter((field) => contentOf(before[field]) !== contentOf(after[field]))
    .map((field) => {
      const [from, to] = [shown(before[field]), shown(after[field])];
      if (!isLong(from) && !isLong(to)) return { field, from, to };
      return {
        field,
        from: whereItDiffers(from, to),
        to: whereItDiffers(to, from),
        shortened: true,
      };
    });
}

/** It still says that the field was set, replaced or removed. */
export function withoutValues({ field, from, to }: FieldChange): FieldChange {
  return { field, from: from === null ? null : MASK, to: to === null ? null : MASK };
}
