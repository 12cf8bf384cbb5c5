import { DatabaseError } from 'pg';
import type { Fact } from '@hookjet/records';
import { UnfitValue } from './binary-array';

/** Postgres's classes for a bad value, a broken constraint, a row hit twice, and a size limit. */
const BAD_DATA = /^(22|23|21|54)/;

const UNIQUE_VIOLATION = '23505';

/** Whether the facts are to blame, so that trying again would fail again. */
export function isBadFact(error: unknown): error is Error {
  if (error instanceof DatabaseError) return BAD_DATA.test(error.code ?? '');
  return error instanceof UnfitValue || error instanceof TypeError || error instanceof RangeError;
}

export const isRepeat = (error: unknown): boolean =>
  error instanceof DatabaseError && error.code === UNIQUE_VIOLATION;

const listOf = <Item>(items: readonly Item[]): readonly Item[] =>
  Array.isArray(items) ? (items as readonly Item[]) : [];

/** One fact for each thing that it says, so that a bad part does not take the rest with it. */
export function partsOf(fact: Fact): Fact[] {
  if (fact.kind === 'pack') {
    const empty = { ...fact, decisions: [], jobs: [] };
    return [
      ...listOf(fact.decisions).map((decision) => ({ ...empty, decisions: [decision] })),
      ...listOf(fact.jobs).map((job) => ({ ...empty, jobs: [job] })),
    ];
  }
  if (fact.kind === 'set_aside') return [];
  const empty = { ...fact, deliveries: [], endpoints: [] };
  return [
    ...listOf(fact.deliveries).map((update) => ({ ...empty, deliveries: [update] })),
    ...listOf(fact.endpoints).map((update) => ({ ...empty, endpoints: [update] })),
  ];
}
