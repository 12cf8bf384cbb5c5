const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;

/** How far a clock is ahead of UTC at a time, in milliseconds. */
export type Offset = (time: number) => number;

export const UTC: Offset = () => 0;

/** Undefined unless it is the name of a time zone. */
export function offsetIn(timeZone: string): Offset | undefined {
  let format: Intl.DateTimeFormat;
  try {
    format = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
  } catch {
    return undefined;
  }
  return (time) => {
    const [, sign, hours = 0, minutes = 0, seconds = 0] =
      /GMT([+-])(\d+):(\d+)(?::(\d+))?/.exec(format.format(time)) ?? [];
    const ms = ((Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000;
    return sign === '-' ? -ms : ms;
  };
}

/** When the clock next shows a multiple of `width`. */
function nextEdge(time: number, width: number, offsetAt: Offset): number {
  const offset = offsetAt(time);
  const shown = (Math.floor((time + offset) / width) + 1) * width;
  const steady = shown - offset;
  // An hour that the clock repeats gets buckets of its own. A longer bucket stretches or shrinks.
  if (width <= HOUR_MS) return steady;
  const later = offsetAt(steady);
  // The clock may skip the very time, as where summer begins at midnight.
  return offsetAt(shown - later) === later ? shown - later : steady;
}

/** The buckets of a clock that cover a period, each from its start up to its end. */
export function* bucketsOver(
  [since, until]: readonly [number, number],
  width: number,
  offsetAt: Offset,
): Generator<[start: number, end: number]> {
  // Far enough back to meet the start of the first, even if that one is stretched.
  for (let start = since - 3 * width; start < until;) {
    const end = nextEdge(start, width, offsetAt);
    if (end > since) yield [start, end];
    start = end;
  }
}

/** Likewise the months of its calendar. */
export function* monthsOver(
  [since, until]: readonly [number, number],
  offsetAt: Offset,
): Generator<[start: number, end: number]> {
  const shown = new Date(since + offsetAt(since));
  const startOf = (monthsOn: number): number => {
    const noonBefore = Date.UTC(shown.getUTCFullYear(), shown.getUTCMonth() + monthsOn, 0, 12);
    return nextEdge(noonBefore - offsetAt(noonBefore), DAY_MS, offsetAt);
  };
  for (let month = 0, start = startOf(0); start < until; month++) {
    const end = startOf(month + 1);
    yield [start, end];
    start = end;
  }
}
