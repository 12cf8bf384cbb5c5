export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

type Unit = 'day' | 'hour' | 'minute' | 'second';

/** A span in the largest unit that reads well. Up to two days, people count hours. */
function measure(ms: number): [amount: number, unit: Unit] {
  const size = Math.abs(ms);
  if (size >= 2 * DAY) return [ms / DAY, 'day'];
  if (size >= HOUR) return [ms / HOUR, 'hour'];
  return size >= MINUTE ? [ms / MINUTE, 'minute'] : [ms / 1000, 'second'];
}

export const figure = (amount: number): string => amount.toLocaleString('en');

export const count = (amount: number, one: string, many = `${one}s`): string =>
  `${figure(amount)} ${amount === 1 ? one : many}`;

export const sentence = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  const [amount, unit] = measure(ms);
  return count(Math.round(amount * 10) / 10, unit);
}

const relative = new Intl.RelativeTimeFormat('en');

export function fromNow(time: string, now: number): string {
  const ms = Date.parse(time) - now;
  if (Math.abs(ms) < 10_000) return ms > 0 ? 'in a moment' : 'just now';
  const [amount, unit] = measure(ms);
  return relative.format(Math.round(amount), unit);
}

export const dateAndTime = (time: string): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

export const headerLines = (headers: Readonly<Record<string, string>>): string =>
  Object.entries(headers)
    .map(([name, value]) => `${name}: ${value}`)
    .join('\n');
