import { InvalidArgumentError } from 'commander';
import ms, { type StringValue } from 'ms';

export function duration(text: string): number {
  const value = /[a-z]$/i.test(text) ? ms(text as StringValue) : NaN;
  if (value >= 0) return value;
  throw new InvalidArgumentError('Give a duration such as 30s or 2h.');
}
