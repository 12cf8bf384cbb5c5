import type { State } from '@hookjet/broker';
import type { Clock } from '@hookjet/clock';
import { windowOf } from '@hookjet/policy';
import { MIN_RATE_LIMIT } from '@hookjet/profiles';
import { SavedMap } from './saved-map';

/** A new owner waits out a window of up to this long, which spares busier limits a write a request. */
const LONGEST_UNSAVED_MS = 5000;
/** For the request's transit, and for clocks that differ. */
const MARGIN_MS = 1000;

interface Start {
  readonly at: number;
  readonly isSaved: boolean;
}

/** When each holder of a rate limit last sent a request, so that a new limiter can keep the pace. */
export class LastStarts {
  private readonly starts: SavedMap<Start>;
  private readonly ownedSince: number;

  constructor(
    state: State,
    private readonly clock: Clock,
  ) {
    this.starts = new SavedMap(state.table('starts'));
    this.ownedSince = clock.monotonic();
  }

  note(holder: string, limit: number): void {
    const at = this.clock.now();
    if (windowOf(limit) > LONGEST_UNSAVED_MS) void this.starts.put(holder, { at, isSaved: true });
    else this.starts.set(holder, { at, isSaved: this.starts.get(holder)?.isSaved ?? false });
  }

  /** The monotonic time by which all that the holder has sent is out of this limit's window. */
  clearAt(holder: string, limit: number): number {
    const window = windowOf(limit);
    const afterTakeover = this.ownedSince + Math.min(window, LONGEST_UNSAVED_MS);
    const last = this.starts.get(holder);
    if (!last) return afterTakeover;
    const age = Math.max(0, this.clock.now() - last.at);
    const margin = window > LONGEST_UNSAVED_MS ? MARGIN_MS : 0;
    return Math.max(afterTakeover, this.clock.monotonic() - age + window + margin);
  }

  load(): Promise<void> {
    return this.starts.load();
  }

  flush(): Promise<void> {
    return this.starts.flushed();
  }

  /** Forgets what is out of the longest window that a limit can have. */
  prune(): void {
    const oldest = this.clock.now() - windowOf(MIN_RATE_LIMIT) - MARGIN_MS;
    for (const [holder, { at, isSaved }] of this.starts.entries()) {
      if (at >= oldest) continue;
      if (isSaved) void this.starts.put(holder, undefined);
      else this.starts.set(holder, undefined);
    }
  }
}
