import { BadData, kindOf } from '@hookjet/errors';
import { Faults } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import type { Cursor, StateTable } from './partition-streams';
import { StateStore } from './state-store';

/** Where a workspace's events that are not fanned out yet begin. */
export interface Place {
  readonly after?: Cursor;
  /** The first one's message and its place in it, unless it is that message's first event. */
  readonly first?: readonly [sequence: number, index: number];
  /** About how large they are together. */
  readonly bytes?: number;
}

/** The last endpoint that has been dealt with: its recipient's number from 1, or else 0, and its uid. */
export type LastMatch = readonly [recipient: number, endpoint: number];

/** How far fan-out has come in one partition of EVENTS. */
export interface Bookmark {
  readonly cursor?: Cursor;
  /**
   * What the cursor has passed over: the events of each workspace that is behind, under its uid,
   * and the records of a later release, under their format version negated.
   */
  readonly postponed: Readonly<Record<string, Place>>;
  /** The events that have gone to only some of their endpoints so far, by acceptance. */
  readonly partway?: Readonly<Record<string, LastMatch>>;
}

/** The earliest place that is still needed; nothing if that is the very start. */
export function earliestNeeded(
  { cursor, postponed }: Bookmark,
  workspaces?: readonly number[],
): Cursor | undefined {
  // A later release's records may be any workspace's.
  const matters = (key: number): boolean => key < 0 || (workspaces?.includes(key) ?? true);
  return Object.entries(postponed)
    .filter(([key]) => matters(Number(key)))
    .reduce(
      (earliest, [, { after }]) =>
        (after?.sequence ?? 0) < (earliest?.sequence ?? 0) ? after : earliest,
      cursor,
    );
}

/** Its keys are `bookmark`, and `spare`: a little older, to stand in for one that is damaged. */
export const BOOKMARK_TABLE = 'fanout';

const isPlace = (cursor: Cursor | undefined): boolean =>
  cursor === undefined || (Number.isInteger(cursor?.sequence) && Date.parse(cursor.time) > 0);

const isBookmark = ({ cursor, postponed }: Bookmark): boolean =>
  isPlace(cursor) &&
  postponed instanceof Object &&
  Object.values(postponed).every((place) => place instanceof Object && isPlace(place.after));

/** Rejects if the place is not known, since starting from nothing would send all history again. */
export async function readBookmark(
  table: Pick<StateTable<Bookmark>, 'get'>,
  faults: Pick<Faults, 'report'>,
  partition: number,
): Promise<Bookmark> {
  const read = async (key: string): Promise<Bookmark | undefined> => {
    const bookmark = await table.get(key);
    if (bookmark && !isBookmark(bookmark)) throw new BadData('it is not a bookmark');
    return bookmark;
  };
  try {
    return (await read('bookmark')) ?? { postponed: {} };
  } catch (error) {
    const kind = faults.report(error, "fan-out's bookmark cannot be read", { partition });
    const spare = kind === 'bad_data' && (await read('spare'));
    if (!spare) throw error;
    return spare;
  }
}

/** Fan-out's bookmarks, for those who do not own the partition. */
@Injectable()
export class Bookmarks {
  constructor(
    private readonly state: StateStore,
    private readonly faults: Faults,
  ) {}

  /** The last message that fan-out will not need again, for these workspaces or any; nothing if it may need them all. */
  async finishedThrough(
    partition: number,
    workspaces?: readonly number[],
  ): Promise<Cursor | undefined> {
    const bookmark = await this.read(partition);
    return bookmark && earliestNeeded(bookmark, workspaces);
  }

  /** Nothing if it is damaged, or a later release's. */
  async read(partition: number): Promise<Bookmark | undefined> {
    const get = (key: string): Promise<Bookmark | undefined> =>
      this.state.read(BOOKMARK_TABLE, partition, key);
    try {
      return await readBookmark({ get }, this.faults, partition);
    } catch (error) {
      if (kindOf(error) === 'outage') throw error;
      return undefined;
    }
  }
}
