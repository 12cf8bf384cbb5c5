import { useState } from 'react';
import { DAY, HOUR, MINUTE } from '../ui/wording';

export const PERIODS = {
  hour: { label: 'Last hour', span: HOUR, step: 2 * MINUTE },
  day: { label: 'Last 24 hours', span: DAY, step: HOUR / 2 },
  week: { label: 'Last 7 days', span: 7 * DAY, step: 4 * HOUR },
  month: { label: 'Last 30 days', span: 30 * DAY, step: DAY },
};

export type Period = keyof typeof PERIODS;

export const PERIOD_OPTIONS = Object.entries(PERIODS).map(([value, { label }]) => ({
  value,
  label,
}));

/** The start of a period, on a step of the local clock, so that it rarely moves. */
export function startOf(period: Period, now: number): string {
  const { span, step } = PERIODS[period];
  const offset = new Date(now).getTimezoneOffset() * MINUTE;
  return new Date(Math.ceil((now - span - offset) / step) * step + offset).toISOString();
}

/** A period whose start is fixed when it is chosen, so that paging through it holds still. */
export function useSince(): [period: string, since: string | null, set: (to: string) => void] {
  const [chosen, setChosen] = useState({ period: '', since: null as string | null });
  const choose = (period: string): void =>
    setChosen({ period, since: period ? startOf(period as Period, Date.now()) : null });
  return [chosen.period, chosen.since, choose];
}
