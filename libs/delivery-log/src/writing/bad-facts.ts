import { DatabaseError } from 'pg';
import { kindOf } from '@hookjet/errors';
import type { Fact } from '@hookjet/records';

const UNIQUE_VIOLATION = '23505';

/** Whether the facts are to blame, so that trying again would fail again. */
export const isBadFact = (error: unknown): error is Error => kindOf(error) === 'bad_data';

export const isRepeat = (error: unknown): boolean =>
  error instanceof DatabaseError && error.code === UNIQUE_VIOLATION;

/** One fact for each thing that it says, so that a bad part does not take the rest with it. */
export function partsOf(fact: Fact): Fact[] {
  if (fact.kind === 'pack') {
    const empty = { ...fact, decisions: [], deliveries: [] };
    return [
      ...fact.decisions.map((decision) => ({ ...empty, decisions: [decision] })),
      ...fact.deliveries.map((pending) => ({ ...empty, deliveries: [pending] })),
    ];
  }
  if (fact.kind === 'set_aside') return [];
  const empty = { ...fact, deliveries: [], endpoints: [] };
  return [
    ...fact.deliveries.map((update) => ({ ...empty, deliveries: [update] })),
    ...fact.endpoints.map((update) => ({ ...empty, endpoints: [update] })),
  ];
}
