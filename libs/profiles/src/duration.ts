import ms from 'ms';

const DURATION = /^\d+(\.\d+)?(ms|s|m|h|d)$/;

/** Milliseconds for text such as `200ms`, `5m` or `30d`; undefined for anything else. */
export function parseDuration(text: string): number | undefined {
  return text.length <= 20 && DURATION.test(text) ? millisecondsOf(text) : undefined;
}

/** For a duration that has been checked. */
export function millisecondsOf(duration: string): number {
  return Math.round(ms(duration as ms.StringValue));
}
