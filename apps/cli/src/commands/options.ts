import { InvalidArgumentError } from 'commander';
import ms, { type StringValue } from 'ms';

export function duration(text: string): number {
  const value = /[a-z]$/i.test(text) ? ms(text as StringValue) : NaN;
  if (value >= 0) return value;
  throw new InvalidArgumentError('Give a duration such as 30s or 2h.');
}

/** An ISO 8601 time, which the API checks, or a duration that means so long ago. */
export function time(text: string): string {
  if (/^\d{4}-/.test(text)) return text;
  const then = new Date(Date.now() - duration(text));
  if (then.getFullYear() > 0) return then.toISOString();
  throw new InvalidArgumentError('That is too long ago.');
}

export const wholeNumber =
  (min: number, max = 1_000_000_000) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
  };

/** Requests a second, as a decimal or a fraction. The API checks its range. */
export function rate(text: string): number {
  const [, requests, seconds = 1] = /^(\d*\.?\d+)(?:\/([1-9]\d*))?$/.exec(text.trim()) ?? [];
  const perSecond = Number(requests) / Number(seconds);
  if (Number.isFinite(perSecond)) return perSecond;
  throw new InvalidArgumentError('Give requests a second, such as 10, 0.5 or 1/60.');
}

/** On the command line, 0 removes a limit. */
export const limitOf = (given: number | undefined): number | null | undefined =>
  given === 0 ? null : given;

export const SUSPENSION_VERBS = [
  { verb: 'suspend', suspended: true, effect: 'let deliveries wait, and stop sending to' },
  { verb: 'resume', suspended: false, effect: 'send again to' },
] as const;

/** Comma-separated, and the option may be repeated. */
export const names = (text: string, earlier: string[] = []): string[] =>
  [...earlier, ...text.split(',').map((name) => name.trim())].filter((name) => name !== '');

/** For an option where a second value would narrow, unseen, what a job acts on. */
export const once =
  (parse = (text: string): string => text) =>
  (text: string, earlier?: string): string => {
    if (earlier === undefined) return parse(text);
    throw new InvalidArgumentError('It takes one value: run the command once for each.');
  };

export const repeated = (text: string, earlier: string[] = []): string[] => [...earlier, text];

export function header(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^([^:]+):(.*)$/s.exec(text) ?? [];
  if (name && value !== undefined) return { ...earlier, [name.trim()]: value.trim() };
  throw new InvalidArgumentError('Give it as "Name: value".');
}

export function headerValue(text: string): string {
  if (/^[ -~]+$/.test(text.trim())) return text.trim();
  throw new InvalidArgumentError('Give it in printable ASCII.');
}

export function httpUrl(text: string): URL {
  const url = URL.parse(text);
  if (url && /^https?:\/\//i.test(text)) return url;
  throw new InvalidArgumentError('Give a URL such as http://127.0.0.1:3000/webhooks.');
}
