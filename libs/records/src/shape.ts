import { UnreadableRecord } from './frame';

// A head is checked as far as its readers walk it. Any TypeError after that is a fault of ours.

export const isObject = (value: unknown): boolean =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const isText = (value: unknown): boolean => typeof value === 'string';

export const isListOf = (value: unknown, test: (item: unknown) => boolean): boolean =>
  Array.isArray(value) && value.every(test);

export const isAbsentOrListOf = (value: unknown, test: (item: unknown) => boolean): boolean =>
  value === undefined || isListOf(value, test);

export function requireShape(holds: boolean, part: string): void {
  if (!holds) throw new UnreadableRecord(`the record has no valid ${part}`);
}
