import type { Segment } from '../tables/segments';
import type { SegmentSize } from './rewrite-segments';

// How wide the log's segments are, and how each is cleared. Dropping one costs nothing, however
// large it is, so expired rows may wait a little for that.

/** A row waits for its segment to be dropped only if that spans at most this share of its retention. */
const WAIT_SHARE = 1 / 7;
/** Each query is planned for every segment, so the longest retention has few. */
const USUAL_SEGMENTS = 16;
/** A shorter retention beside it may need more, to be dropped in time. */
const MAX_SEGMENTS = 32;
const MIN_SPAN_MS = 5000;
/** Late facts of a segment wait while this much is copied, for a few seconds. */
const MAX_COPY_BYTES = 128 * 1024 * 1024;
/** Below this, a segment costs more to plan for than to copy. */
const TINY_BYTES = 1024 * 1024;

/** Of a new segment, under the retentions that are in use. */
export function spanFor(retentions: readonly number[]): number {
  const longest = Math.max(0, ...retentions);
  const narrowEnough = Math.min(longest / USUAL_SEGMENTS, Math.min(...retentions) / 8);
  return Math.max(MIN_SPAN_MS, narrowEnough, longest / MAX_SEGMENTS);
}

/** Whether rows with this retention are deleted one by one. A segment that `stays` has had its turn. */
export function expiresByRow(
  { starts, ends }: Segment,
  retention: number,
  { now, stays }: { now: number; stays: boolean },
): boolean {
  if (starts + retention >= now) return false;
  const mayWait = retention * WAIT_SHARE;
  return ends - starts > mayWait || ends + retention + (stays ? 0 : mayWait) <= now;
}

export type Measured = Segment & SegmentSize;

/**
 * Of neighbouring segments whose time is up, the runs that are each rewritten as one: those that are
 * mostly expired, and small ones. One joins its elder unless that is much larger, so deliveries that
 * wait for long are neither spread over ever more segments nor copied at every cleanup.
 */
export function runsToRewrite(due: readonly Measured[]): [Measured, ...Measured[]][] {
  const keptIn = (run: Measured[]): number => run.reduce((sum, each) => sum + each.keptBytes, 0);
  const runs: [Measured, ...Measured[]][] = [];
  for (const segment of due) {
    let run: (typeof runs)[number] = [segment];
    for (let elder = runs.at(-1); elder; elder = runs.at(-1)) {
      const isMuchLarger = keptIn(elder) > 2 * keptIn(run) + TINY_BYTES;
      if (isMuchLarger || keptIn(elder) + keptIn(run) > MAX_COPY_BYTES) break;
      run = [...elder, ...run];
      runs.pop();
    }
    runs.push(run);
  }
  return runs.filter(
    (run) => run.length > 1 || run[0].keptBytes <= Math.min(MAX_COPY_BYTES, run[0].bytes / 2),
  );
}
