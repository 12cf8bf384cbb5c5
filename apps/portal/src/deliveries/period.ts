import { DAY, HOUR, MINUTE } from '../ui/wording';

/** Each ends at the moment when it is read. A `step` is one bar of the chart. */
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
