import { Broker } from '@hookjet/broker';
import { type Position, precedes, type Stamp } from '@hookjet/records';
import { Database } from '@hookjet/storage';
import { Injectable } from '@nestjs/common';
import { Directory } from './directory';
import type { WorkspaceSnapshot } from './snapshot';

/** An event's place among its workspace's changes. */
export interface Acceptance {
  readonly sequence: number;
  readonly stamp: Stamp;
}

interface Row {
  /** The table and id of what changed. */
  readonly subject: string;
  readonly old: object;
  readonly marker: Position;
}

/** A workspace as it stood for the events from one sequence until a change. */
interface Era {
  readonly from: number;
  readonly until: Position;
  readonly workspace: WorkspaceSnapshot;
}

const CHANGES_AFTER = `
  select subject, old, json_build_object('sequence', marker_sequence, 'time', marker_time) as marker
  from earlier_routing where workspace_uid = $1 and marker_sequence > $2 order by number desc`;

/**
 * Who gets an event is decided by the settings at its acceptance. Postgres keeps what each change
 * replaced, and this reads it back for the events that fan-out reaches only after the change.
 */
@Injectable()
export class EarlierRouting {
  /** Events come in order, so the latest era is enough. */
  private readonly eras = new WeakMap<WorkspaceSnapshot, Era>();

  constructor(
    private readonly database: Database,
    private readonly directory: Directory,
    private readonly broker: Broker,
  ) {}

  /** A marker that was lost with earlier streams comes before everything in these. */
  cameBefore({ sequence, stamp }: Acceptance, marker: Position): boolean {
    return marker.time >= this.broker.streamsCreatedAt && precedes(sequence, stamp, marker);
  }

  /** The workspace as it stood then; undefined if that must be loaded first. */
  peek(now: WorkspaceSnapshot, event: Acceptance): WorkspaceSnapshot | undefined {
    if (!now.routingChanged || !this.cameBefore(event, now.routingChanged)) return now;
    const era = this.eras.get(now);
    const holds = era && event.sequence >= era.from && this.cameBefore(event, era.until);
    return holds ? era.workspace : undefined;
  }

  async load(now: WorkspaceSnapshot, event: Acceptance): Promise<WorkspaceSnapshot> {
    const known = this.peek(now, event);
    if (known) return known;
    const { rows } = await this.directory.read(() =>
      this.database.pool.query<Row>(CHANGES_AFTER, [now.uid, event.sequence]),
    );
    const since = rows.filter(({ marker }) => this.cameBefore(event, marker));
    const first = since.at(-1);
    if (!first) return now;
    // Newest first, so each subject is left with what its first change replaced.
    const workspace = now.rewound(new Map(since.map(({ subject, old }) => [subject, old])));
    this.eras.set(now, { from: event.sequence, until: first.marker, workspace });
    return workspace;
  }

  async forgetBefore(time: number): Promise<void> {
    await this.database.pool.query('delete from earlier_routing where marker_time < $1', [time]);
  }
}
