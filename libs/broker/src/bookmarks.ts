import { BadData, kindOf } from '@hookjet/errors';
import { Faults } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import type { Lease } from './lease';
import type { Cursor } from './log-reader';
import { StateStore } from './state-store';

/** How far fan-out has come in one partition of EVENTS. */
export interface Bookmark {
  readonly cursor?: Cursor;
  /**
   * What was passed over, and the first of each: a workspace's events while Postgres was away,
   * under its uid, and the records of a later release, under their format version negated.
   */
  readonly postponed: Readonly<Record<string, { after?: Cursor }>>;
}

/** The earliest place that is still needed; nothing if that is the very start. */
export function earliestNeeded({ cursor, postponed }: Bookmark): Cursor | undefined {
  return Object.values(postponed).reduce(
    (earliest, { after }) =>
      (after?.sequence ?? 0) < (earliest?.sequence ?? 0) ? after : earliest,
    cursor,
  );
}

const TABLE = 'fanout';

/** The spare is a little older, and stands in for a bookmark that has been damaged. */
type Key = 'bookmark' | 'spare';

const isPlace = (cursor: Cursor | undefined): boolean =>
  cursor === undefined || (Number.isInteger(cursor?.sequence) && Date.parse(cursor.time) > 0);

const isBookmark = ({ cursor, postponed }: Bookmark): boolean =>
  isPlace(cursor) &&
  postponed instanceof Object &&
  Object.values(postponed).every((place) => place instanceof Object && isPlace(place.after));

@Injectable()
export class Bookmarks {
  constructor(
    private readonly state: StateStore,
    private readonly faults: Faults,
  ) {}

  /** Rejects if the place is not known, since starting from nothing would send all history again. */
  async read(partition: number): Promise<Bookmark> {
    try {
      return (await this.readOne(partition, 'bookmark')) ?? { postponed: {} };
    } catch (error) {
      const kind = this.faults.report(error, "fan-out's bookmark cannot be read", { partition });
      const spare = kind === 'bad_data' && (await this.readOne(partition, 'spare'));
      if (!spare) throw error;
      return spare;
    }
  }

  /** The last message that fan-out will not need again; nothing if it may need them all. */
  async finishedThrough(partition: number): Promise<Cursor | undefined> {
    try {
      return earliestNeeded(await this.read(partition));
    } catch (error) {
      if (kindOf(error) === 'outage') throw error;
      return undefined;
    }
  }

  save(partition: number, key: Key, bookmark: Bookmark, lease: Lease): Promise<void> {
    return this.state.table<Bookmark>(TABLE, partition, lease).put(key, bookmark);
  }

  private async readOne(partition: number, key: Key): Promise<Bookmark | undefined> {
    const bookmark = await this.state.read<Bookmark>(TABLE, partition, key);
    if (bookmark && !isBookmark(bookmark)) throw new BadData('it is not a bookmark');
    return bookmark;
  }
}
