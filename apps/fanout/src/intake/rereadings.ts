import { type Cursor, cursorAt, type EventStream, type LogReader } from '@hookjet/broker';
import type { Clock } from '@hookjet/clock';
import type { Backlog } from './backlog';
import type { Backlogs } from './backlogs';

/** An account may allow a stream as few as four consumers, and the first reading needs one. */
const AT_ONCE = 3;
/** When more are wanted, one that has gone on for this long makes way. */
const TURN_MS = 1000;
/** A reading serves a backlog that it will reach within this many messages. */
const NEAR = 2000;
/** It waits this long for all that it serves to have room, since each that it leaves needs another. */
const TOGETHER_MS = 250;

interface Rereading {
  readonly reader: LogReader;
  readonly beganAt: number;
  reached: Cursor | undefined;
  /** Since when some of its backlogs have had room, and others not. */
  splitAt?: number;
}

function serves({ reached }: Rereading, { unread }: Backlog): boolean {
  const ahead = (unread?.after?.sequence ?? 0) - (reached?.sequence ?? 0);
  if (ahead === 0) return unread?.after?.time === reached?.time;
  // The times differ from the sequences only in a stream that was replaced.
  return ahead > 0 && ahead <= NEAR && (unread?.after?.time ?? '') >= (reached?.time ?? '');
}

const byTurn = (a: Backlog, b: Backlog): number =>
  a.rereadAt - b.rereadAt || (a.unread?.after?.sequence ?? 0) - (b.unread?.after?.sequence ?? 0);

/** The second readings of a partition, which fetch the events of workspaces that are behind. */
export class Rereadings {
  private readings: Rereading[] = [];

  constructor(
    private readonly backlogs: Backlogs,
    private readonly events: EventStream,
    private readonly clock: Clock,
    private readonly onNews: () => void,
  ) {}

  /** Hands on what has arrived, and begins and ends readings as the backlogs need. */
  async advance(): Promise<void> {
    const { backlogs } = this;
    for (const reading of this.readings) {
      const served = backlogs.behind.filter((backlog) => serves(reading, backlog));
      const wanting = this.readyAmong(served, reading);
      if (served.length === 0 || (wanting.length > 0 && !(await this.feed(reading, wanting)))) {
        this.end(reading);
      }
    }
    for (const backlog of backlogs.behind.filter((each) => backlogs.hasRoom(each)).sort(byTurn)) {
      if (!this.readings.some((reading) => serves(reading, backlog))) this.begin(backlog);
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.readings.map(({ reader }) => reader.close()));
  }

  private readyAmong(served: Backlog[], reading: Rereading): Backlog[] {
    const now = this.clock.now();
    const ready = served.filter((backlog) => this.backlogs.hasRoom(backlog));
    const isSplit = ready.length > 0 && ready.length < served.length;
    reading.splitAt = isSplit ? (reading.splitAt ?? now) : undefined;
    return now - (reading.splitAt ?? -Infinity) < TOGETHER_MS ? [] : ready;
  }

  private async feed(reading: Rereading, wanting: readonly Backlog[]): Promise<boolean> {
    const messages = reading.reader.take();
    const last = messages.at(-1);
    if (!last) return true;
    const goesOn = await this.backlogs.reread(messages, reading.reached, wanting);
    reading.reached = cursorAt(last);
    return goesOn;
  }

  private begin(backlog: Backlog): void {
    const now = this.clock.now();
    const [oldest] = this.readings;
    if (oldest && this.readings.length === AT_ONCE) {
      if (now - oldest.beganAt < TURN_MS) return;
      this.end(oldest);
    }
    const reached = backlog.unread?.after;
    backlog.rereadAt = now;
    this.readings.push({ reader: this.events.read(reached, this.onNews), beganAt: now, reached });
  }

  private end(reading: Rereading): void {
    this.readings = this.readings.filter((each) => each !== reading);
    void reading.reader.close();
  }
}
