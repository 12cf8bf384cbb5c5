import { Bookmarks, Broker, EventLog, FactLog } from '@hookjet/broker';
import type { WorkspaceUid } from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import { CatchUp } from '../reading/catch-up';

/** Says, without waiting, whether they have all arrived. */
export type HaveArrived = () => Promise<boolean>;

/** What one partition has yet to pass: a place in EVENTS, and then one in FACTS. */
interface Goal {
  events: number;
  facts?: number;
}

/** An event is in the log only once fan-out has dealt with it. This follows events on that way. */
@Injectable()
export class Arrivals {
  constructor(
    private readonly broker: Broker,
    private readonly events: EventLog,
    private readonly bookmarks: Bookmarks,
    private readonly facts: FactLog,
    private readonly catchUp: CatchUp,
  ) {}

  /** Watches the events that these workspaces, or else all, have stored by its first call. */
  watch(workspaces: readonly WorkspaceUid[] | undefined): HaveArrived {
    const partitions =
      workspaces?.map((uid) => this.broker.partitionOf(uid)) ??
      Array(this.broker.partitions).keys();
    const goals = new Map<number, Goal>(
      [...partitions].map((each) => [each, { events: Infinity }]),
    );
    return async () => {
      await Promise.all(
        [...goals].map(async ([partition, goal]) => {
          if (await this.isReached(partition, goal, workspaces)) goals.delete(partition);
        }),
      );
      return goals.size === 0;
    };
  }

  private async isReached(
    partition: number,
    goal: Goal,
    workspaces: readonly WorkspaceUid[] | undefined,
  ): Promise<boolean> {
    if (goal.facts === undefined) {
      // A stream that is lost and made again starts from 1, so the goals can only come nearer.
      goal.events = Math.min(goal.events, await this.events.lastSequence(partition));
      const finished = await this.bookmarks.finishedThrough(partition, workspaces);
      if ((finished?.sequence ?? 0) < goal.events) return false;
    }
    goal.facts = Math.min(goal.facts ?? Infinity, await this.facts.lastSequence(partition));
    return this.catchUp.hasWritten({ partition, sequence: goal.facts });
  }
}
