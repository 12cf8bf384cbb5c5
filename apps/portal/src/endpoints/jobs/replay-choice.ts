import type { Schemas } from '@hookjet/api-types';
import { PERIODS, type Period } from '../../deliveries/period';

export type ReplayInput = Schemas['ReplayInput'];

/** What the replay's form holds. */
export interface ReplayChoice {
  /** `kept` is all that the log has, and `chosen` is from `since` to `until`. */
  readonly period: Period | 'kept' | 'chosen';
  readonly since: string;
  readonly until: string;
  /** Absent for all. */
  readonly types?: readonly string[];
  readonly only: NonNullable<ReplayInput['only']>;
}

export type ChoiceErrors = Partial<Record<'since' | 'until' | 'types', string>>;

export function errorsIn({ period, since, until, types }: ReplayChoice, now: number): ChoiceErrors {
  const errors: ChoiceErrors = {};
  if (types?.length === 0) errors.types = 'Choose at least one event type';
  if (period !== 'chosen') return errors;
  if (!since) errors.since = 'Enter a date and time';
  else if (Date.parse(since) >= now) errors.since = 'Enter a time in the past';
  else if (until && until <= since) errors.until = 'Must be later than From';
  return errors;
}

/** A period counts back from `before`, or else from `now`. No event from `before` on is selected. */
export function inputOf(choice: ReplayChoice, now: number, before?: string): ReplayInput {
  const { period, types, only } = choice;
  const rest = { event_types: types && [...types], only };
  if (period === 'chosen') {
    const until = [choice.until, before].filter(Boolean).sort()[0];
    return { since: choice.since, until, ...rest };
  }
  const since = period === 'kept' ? 0 : (before ? Date.parse(before) : now) - PERIODS[period].span;
  return { since: new Date(since).toISOString(), until: before, ...rest };
}
