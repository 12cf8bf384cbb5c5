import { ChangeSignals, EventLog } from '@hookjet/broker';
import type { Position, WorkspaceUid } from '@hookjet/records';
import { Semaphores } from '@hookjet/shares';
import { Database } from '@hookjet/storage';
import type { EntityManager } from '@mikro-orm/postgresql';
import { Injectable } from '@nestjs/common';
import { Directory } from './directory';
import type { Revision } from './queries';

export interface Change {
  readonly revision: number;
  /** Where its marker stands among the workspace's events. */
  readonly position: Position;
}

/** Readers wait for an open change, so Postgres ends one whose process has frozen. */
const MAX_IDLE = '20s';

/** What the triggers kept of the replaced settings held until the change's marker. */
const CONCLUDE = `
  with placed as (
    update earlier_routing set marker_sequence = marker.sequence, marker_time = marker.time
    from json_to_recordset(?::json) as marker (uid bigint, sequence bigint, time bigint)
    where workspace_uid = marker.uid and marker_sequence is null)
  update revisions set changed_at = clock_timestamp() where uid = any(?::bigint[])`;

/** The one way to change what the engine sees. Changes to one workspace take turns. */
@Injectable()
export class Changes {
  /** They wait here, since each that waited for the lock in Postgres would hold a connection. */
  private readonly turns = new Semaphores<WorkspaceUid>(1);

  constructor(
    private readonly database: Database,
    private readonly events: EventLog,
    private readonly signals: ChangeSignals,
    private readonly directory: Directory,
  ) {}

  /** `work` must use no other entity manager, and nothing slow: the engine may be waiting. */
  commit<Result>(
    uid: WorkspaceUid,
    work: (em: EntityManager, change: Change) => Promise<Result>,
  ): Promise<Result> {
    return this.turns.during(uid, () =>
      this.commitMany([uid], (em, changeOf) => work(em, changeOf(uid))),
    );
  }

  /** One transaction, with one revision and one marker for each workspace. */
  async commitMany<Result>(
    uids: readonly WorkspaceUid[],
    work: (em: EntityManager, changeOf: (uid: WorkspaceUid) => Change) => Promise<Result>,
  ): Promise<Result> {
    const array = `{${uids.join(',')}}`;
    const outer = this.database.fork();
    // Committed first, because a reader can only wait for a row that it can see.
    await outer.execute(
      'insert into revisions (uid) select unnest(?::bigint[]) order by 1 on conflict do nothing',
      [array],
    );

    const changes = new Map<WorkspaceUid, Change>();
    const result = await this.database.transaction(async ({ em }) => {
      await Promise.all(
        (await this.advance(em, array)).map(async ({ uid, revision }) => {
          changes.set(uid, { revision, position: await this.events.mark(uid, revision) });
        }),
      );
      const outcome = await work(em, (uid) => {
        const change = changes.get(uid);
        if (!change) throw new Error(`workspace ${uid} is not part of this change`);
        return change;
      });
      await em.flush();
      const markers = [...changes].map(([uid, { position }]) => ({ uid, ...position }));
      await em.execute(CONCLUDE, [JSON.stringify(markers), array]);
      return outcome;
    });

    for (const [uid, { revision }] of changes) {
      this.directory.changed(uid, revision);
      this.signals.announce(uid, revision);
    }
    return result;
  }

  /** Revisions follow the clock, so that they do not go backwards when a backup is restored. */
  private advance(em: EntityManager, uids: string): Promise<Revision[]> {
    return em.execute<Revision[]>(
      `with locked as materialized (
         select uid from revisions where uid = any(?::bigint[]) order by uid for update
       )
       update revisions
       set revision = greatest(revision + 1, (extract(epoch from clock_timestamp()) * 1000)::bigint)
       from locked where revisions.uid = locked.uid
       returning revisions.uid::float8, revision::float8,
         set_config('idle_in_transaction_session_timeout', ?, true)`,
      [uids, MAX_IDLE],
    );
  }
}
