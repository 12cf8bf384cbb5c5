import type { WorkspaceUid } from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import { Backlogs } from './backlogs';
import { Broker } from './broker';
import { BrokerUnavailable } from './errors';
import { dispatchStream, eventsStream, queueStream } from './layout';
import type { BacklogStage } from './partition-streams';
import { type Room, StorageGauge } from './storage-gauge';

const STREAM_OF = { events: eventsStream, packs: dispatchStream, queues: queueStream };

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

/** Stops the workspace whose backlog fills the broker, while there is still room for the others. */
@Injectable()
export class StorageShares {
  readonly backlogs: Backlogs;

  constructor(
    private readonly broker: Broker,
    private readonly storage: StorageGauge,
  ) {
    this.backlogs = new Backlogs(broker);
  }

  /** Whether the workspace may add to this stage. */
  hasRoom(workspace: WorkspaceUid, stage: BacklogStage): boolean {
    const rule = RULES[stage];
    const partition = this.broker.partitionOf(workspace);
    let total = 0;
    for (const each of rule.stages) {
      const bytes = this.backlogs.bytesOf(workspace, each);
      if (bytes > 0 && isOver(rule, bytes, this.storage.roomIn(STREAM_OF[each](partition)))) {
        return false;
      }
      total += bytes;
    }
    return total === 0 || !isOver(rule, total, this.storage.room);
  }

  /** For new work, whose sender can be told to come back later. */
  requireRoom(workspace: WorkspaceUid): void {
    if (this.hasRoom(workspace, 'events')) return;
    throw new BrokerUnavailable('share', "a workspace's backlog has used up its share of storage");
  }
}
