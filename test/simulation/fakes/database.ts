import type { EndpointSnapshot, WorkspaceSnapshot } from '@hookjet/directory';
import { type Ban, type BanKind, Bans, LISTED_IN_MEMORY } from '@hookjet/policy';
import type { Profile } from '@hookjet/profiles';
import { encodeEventsRecord, type Position, type Stamp, type WorkspaceUid } from '@hookjet/records';
import type { FakeBroker } from './broker';

export type Endpoints = Map<number, EndpointSnapshot>;

/** One committed change, and the workspace that it left. */
export interface Version {
  readonly snapshot: WorkspaceSnapshot;
  readonly marker: Position;
  /** When the API answered. */
  readonly committedAt: number;
}

export interface Change {
  readonly revision: number;
  readonly marker: Position;
}

/** The settings in Postgres, with all their history, which the checks also read. */
export class FakeDatabase {
  readonly versions = new Map<WorkspaceUid, Version[]>();
  readonly open = new Map<WorkspaceUid, Promise<void>>();
  readonly listeners = new Set<(uid: WorkspaceUid, revision: number) => void>();
  /** What the running jobs select. */
  readonly banned = new Set<Ban>();
  /** The events that jobs have acted on. */
  readonly listed = new Map<WorkspaceUid, Map<Stamp, BanKind>>();
  isUp = true;
  private revisions = 0;

  constructor(
    private readonly broker: FakeBroker,
    private readonly profile: Profile,
  ) {}

  latest(uid: WorkspaceUid): WorkspaceSnapshot | undefined {
    return this.versions.get(uid)?.at(-1)?.snapshot;
  }

  /** The settings that an event at this place in EVENTS was accepted under. */
  at(uid: WorkspaceUid, sequence: number): WorkspaceSnapshot | undefined {
    return this.versions.get(uid)?.findLast(({ marker }) => marker.sequence < sequence)?.snapshot;
  }

  /** Like the API: the marker, then `ms` later the commit or the rollback, then the broadcast. */
  change(
    uid: WorkspaceUid,
    edit: (endpoints: Endpoints, change: Change) => void,
    { ms = 5, rollsBack = false } = {},
  ): Promise<void> | undefined {
    const { broker } = this;
    if (!this.isUp || !broker.isUp || this.open.has(uid)) return undefined;
    const revision = ++this.revisions;
    const frame = encodeEventsRecord({ kind: 'marker', workspace: uid, revision });
    const sequence = broker.partitionOf(uid).events.append(frame);
    const marker = { sequence, time: broker.timeline.now };
    const ended = broker.timeline.sleep(ms).then(() => {
      this.open.delete(uid);
      if (rollsBack || !this.isUp) return;
      const endpoints = new Map(this.latest(uid)?.endpoints);
      edit(endpoints, { revision, marker });
      this.commit(uid, endpoints, { revision, marker });
    });
    this.open.set(uid, ended);
    return ended;
  }

  private commit(uid: WorkspaceUid, endpoints: Endpoints, { revision, marker }: Change): void {
    const id = `workspace-${uid}`;
    const { profile } = this;
    const fixed = { uid, id, name: id, externalId: null, profile, routingChanged: marker };
    const listed = [...(this.listed.get(uid) ?? [])].sort().reverse().slice(0, LISTED_IN_MEMORY);
    const bans = Bans.of(uid, [...this.banned], listed);
    const snapshot = { ...fixed, revision, endpoints, bans } as WorkspaceSnapshot;
    const version = { snapshot, marker, committedAt: this.broker.timeline.now };
    this.versions.set(uid, [...(this.versions.get(uid) ?? []), version]);
    for (const listener of this.listeners) listener(uid, revision);
  }
}
