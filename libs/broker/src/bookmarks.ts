import { Injectable } from '@nestjs/common';
import type { Lease } from './lease';
import type { Cursor } from './log-reader';
import { StateStore } from './state-store';

/** How far fan-out has come in one partition of EVENTS. */
export interface Bookmark {
  readonly cursor?: Cursor;
  /** Workspaces whose events were passed over while Postgres was away, and the first of each. */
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
const KEY = 'bookmark';

@Injectable()
export class Bookmarks {
  constructor(private readonly state: StateStore) {}

  async read(partition: number): Promise<Bookmark> {
    return (await this.state.read<Bookmark>(TABLE, partition, KEY)) ?? { postponed: {} };
  }

  save(partition: number, bookmark: Bookmark, lease: Lease): Promise<void> {
    return this.state.table<Bookmark>(TABLE, partition, lease).put(KEY, bookmark);
  }
}
