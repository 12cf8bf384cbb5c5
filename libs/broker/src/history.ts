import { kindOf } from '@hookjet/errors';
import { decodeEventsRecord, originOfFact } from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import type { StreamState } from 'nats';
import { type Bookmark, Bookmarks } from './bookmarks';
import { Broker } from './broker';
import type { Stream } from './namespace';
import type { Cursor } from './partition-streams';
import type { FoundMessage } from './single-messages';

/** A place in a stream. The time tells it from the same sequence in a stream that was replaced. */
export interface Mark {
  readonly sequence: number;
  readonly time: number;
}

/** By the name of a stream, the last message that the log will not need again. */
export type Logged = ReadonlyMap<string, Mark>;

const START: Mark = { sequence: 0, time: 0 };

const markOf = (cursor: Cursor | undefined): Mark =>
  cursor ? { sequence: cursor.sequence, time: Date.parse(cursor.time) } : START;

const earliest = (...marks: Mark[]): Mark =>
  marks.reduce((a, b) => ({
    sequence: Math.min(a.sequence, b.sequence),
    time: Math.min(a.time, b.time),
  }));

export const isWithin = (message: Mark, mark: Mark): boolean =>
  message.sequence <= mark.sequence && message.time <= mark.time;

/** One partition's EVENTS or FACTS, and what its readers still need of it. */
export class History {
  /** Nothing up to here is needed. */
  readonly spare: Mark;

  constructor(
    readonly kind: 'events' | 'facts',
    readonly stream: Stream,
    public state: StreamState,
    /** Up to here, only the events of the workspaces that are `behind` are needed. */
    readonly read: Mark,
    /** How far fan-out has come for each of those. */
    readonly behind: ReadonlyMap<number, Mark> = new Map(),
  ) {
    this.spare = earliest(read, ...behind.values());
  }

  /** About how large the messages from one sequence to another are. */
  bytesOf(from: number, through: number): number {
    const { bytes, first_seq, last_seq } = this.state;
    const count = Math.min(through, last_seq) - Math.max(from, first_seq) + 1;
    return bytes > 0 && count > 0 ? (bytes * count) / (last_seq - first_seq + 1) : 0;
  }

  /** A fact that a migration has moved is older than the broker says. */
  timeOf({ data, time }: Pick<FoundMessage, 'data' | 'time'>): number {
    return (this.kind === 'facts' ? originOfFact(data)?.time : undefined) ?? time;
  }

  /** The workspaces that have yet to have this message fanned out; 0 stands for anyone. */
  waitingFor(message: Omit<FoundMessage, 'subject'>): number[] {
    if (isWithin(message, this.spare)) return [];
    if (!isWithin(message, this.read)) return [0];
    try {
      const record = decodeEventsRecord(message.data);
      return (record.kind === 'events' ? record.events : [])
        .map(({ head }) => head.workspace)
        .filter((workspace) => !isWithin(message, this.behind.get(workspace) ?? this.read));
    } catch (error) {
      if (kindOf(error) === 'own_fault') throw error;
      return [0];
    }
  }
}

function historyOfEvents(
  stream: Stream,
  state: StreamState,
  logged: Mark,
  bookmark: Bookmark | undefined,
): History {
  const places = Object.entries(bookmark?.postponed ?? {}).map(
    ([key, { after }]) => [Number(key), markOf(after)] as const,
  );
  // Whose events a later release's records hold is not known.
  const newer = places.filter(([key]) => key < 0).map(([, mark]) => mark);
  const read = earliest(logged, markOf(bookmark?.cursor), ...newer);
  return new History('events', stream, state, read, new Map(places.filter(([key]) => key > 0)));
}

@Injectable()
export class Histories {
  constructor(
    private readonly broker: Broker,
    private readonly bookmarks: Bookmarks,
  ) {}

  /** Of every partition. A stream that has no leader just now is left out. */
  async all(logged: Logged): Promise<History[]> {
    const readings = Array.from({ length: this.broker.partitions }, (_, partition) => [
      this.events(partition, logged),
      this.facts(partition, logged),
    ]).flat();
    const skipOutage = (error: unknown): [] => {
      if (kindOf(error) !== 'outage') throw error;
      return [];
    };
    return (await Promise.all(readings.map((reading) => reading.catch(skipOutage)))).flat();
  }

  async events(partition: number, logged: Logged): Promise<History> {
    const stream = this.broker.namespace.events(partition);
    const bookmark = await this.bookmarks.read(partition);
    const state = await this.broker.stateOf(stream.name);
    return historyOfEvents(stream, state, logged.get(stream.name) ?? START, bookmark);
  }

  async facts(partition: number, logged: Logged): Promise<History> {
    const stream = this.broker.namespace.facts(partition);
    const state = await this.broker.stateOf(stream.name);
    return new History('facts', stream, state, logged.get(stream.name) ?? START);
  }
}
