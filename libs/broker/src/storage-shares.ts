import type { WorkspaceUid } from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import { Backlogs } from './backlogs';
import { Broker } from './broker';
import { BrokerUnavailable } from './errors';
import type { BacklogStage } from './partition-streams';
import { AMPLE_BYTES, type Room, StorageGauge } from './storage-gauge';
import { WaitingWrites } from './waiting-writes';

const STREAM_OF = { events: 'events', packs: 'dispatch', queues: 'queue' } as const;

interface Rule {
  /** The backlog that counts: only what can drain while this kind of write waits. */
  readonly stages: readonly BacklogStage[];
  /** It waits once that is this many times the room that is left for everyone. */
  readonly timesFree: number;
  /** Accepted work waits only for a backlog of this part of the storage, however full others make it. */
  readonly atLeast: number;
}

/** Each stage stops a workspace before the next does, and all before anyone else is refused. */
const RULES: Record<BacklogStage, Rule> = {
  events: { stages: ['events', 'packs', 'queues'], timesFree: 2, atLeast: 0 },
  packs: { stages: ['packs', 'queues'], timesFree: 3, atLeast: 0.1 },
  queues: { stages: ['queues'], timesFree: 4, atLeast: 0.1 },
};

const isOver = ({ timesFree, atLeast }: Rule, bytes: number, room: Room | undefined): boolean =>
  !!room && bytes > room.size * atLeast && bytes >= room.free * timesFree;

const overShare = (): BrokerUnavailable =>
  new BrokerUnavailable('share', "a workspace's backlog has used up its share of storage");

/** Stops the workspace whose backlog fills the broker, while there is still room for the others. */
@Injectable()
export class StorageShares {
  readonly backlogs: Backlogs;
  /** Each waits on its own, so that no other workspace's work is behind it. */
  private readonly waiting = new Map<WorkspaceUid, WaitingWrites>();

  constructor(
    private readonly broker: Broker,
    private readonly storage: StorageGauge,
  ) {
    this.backlogs = new Backlogs(broker);
  }

  /** Whether the workspace may add to this stage. */
  hasRoom(workspace: WorkspaceUid, stage: BacklogStage): boolean {
    return !this.roomFilledBy(workspace, stage);
  }

  /**
   * For new work, whose sender can be told to come back later. A backlog is known a second late, and
   * in a small store it may all be finished by then, so there the work waits for newer reports.
   */
  ifRoom<Result>(workspace: WorkspaceUid, write: () => Promise<Result>): Promise<Result> {
    let waiting = this.waiting.get(workspace);
    if (!waiting || waiting.isEmpty) {
      const filled = this.roomFilledBy(workspace, 'events');
      if (!filled) return write();
      if (filled.size >= AMPLE_BYTES) return Promise.reject(overShare());
      waiting ??= new WaitingWrites(() => this.storage.refreshForRefusal(), overShare);
      this.waiting.set(workspace, waiting);
    }
    return waiting.add({
      fits: () => (this.hasRoom(workspace, 'events') ? 'now' : 'no'),
      start: async () => write(),
    });
  }

  /** The room, of a stream or of the whole store, of which the workspace has used up its share. */
  private roomFilledBy(workspace: WorkspaceUid, stage: BacklogStage): Room | undefined {
    const rule = RULES[stage];
    const partition = this.broker.partitionOf(workspace);
    let total = 0;
    for (const each of rule.stages) {
      const bytes = this.backlogs.bytesOf(workspace, each);
      const room =
        bytes > 0
          ? this.storage.roomIn(this.broker.namespace[STREAM_OF[each]](partition))
          : undefined;
      if (isOver(rule, bytes, room)) return room;
      total += bytes;
    }
    const room = total > 0 ? this.storage.room : undefined;
    return isOver(rule, total, room) ? room : undefined;
  }
}
