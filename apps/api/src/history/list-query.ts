import type { Stamp } from '@hookjet/records';
import { badCursor, PageQuery, Time } from '../http';

export class PeriodQuery extends PageQuery {
  @Time({ optional: true, description: 'Created at or after this time' }) since?: Date;
  @Time({ optional: true, description: 'Created before this time' }) until?: Date;
}

/** For ids, types and references. Longer text cannot match, and would only burden Postgres. */
export const FILTER = { optional: true, max: 1024 } as const;

export function stampInCursor(text: string): Stamp {
  if (!/^[0-9a-f]{32}$/.test(text)) throw badCursor();
  return text as Stamp;
}
