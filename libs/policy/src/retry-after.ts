/** All three forms of an HTTP date start with the day. `Date.parse` alone takes almost anything. */
const HTTP_DATE = /^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? .*\d\d:\d\d:\d\d/i;
const ENDS_WITH_YEAR = / \d{4}$/;

/** The wait that a `Retry-After` header asks for; undefined if it is junk or in the past. */
export function parseRetryAfter(header: string, now: number): number | undefined {
  const text = header.trim();
  if (/^\d+(\.\d+)?$/.test(text)) return Math.ceil(Number(text) * 1000);
  if (!HTTP_DATE.test(text)) return undefined;
  // The asctime form names no zone, and means GMT.
  const wait = Date.parse(ENDS_WITH_YEAR.test(text) ? `${text} GMT` : text) - now;
  return wait > 0 ? wait : undefined;
}
