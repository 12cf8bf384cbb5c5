import { isStamp, type Stamp } from '@hookjet/records';
import { badCursor, PageQuery, Time } from '../http';

export class PeriodQuery extends PageQuery {
  @Time({ optional: true, description: 'Created at or after this time' }) since?: Date;
  @Time({ optional: true, description: 'Created before this time' }) until?: Date;
}

/** For ids, types and references. Longer text cannot match, and would only burden Postgres. */
export const FILTER = { optional: true, max: 1024 } as const;

export function stampInCursor(text: string): Stamp {
  if (!isStamp(text)) throw badCursor();
  return text as Stamp;
}

/** The indexes tell letter case apart, so each likely spelling is looked up. */
export const spellingsOf = (text: string): string[] => [
  ...new Set([text, text.toLowerCase(), text.toUpperCase()]),
];
