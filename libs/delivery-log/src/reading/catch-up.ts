import { setTimeout as sleep } from 'node:timers/promises';
import { Broker, FactLog, type FactPosition } from '@hookjet/broker';
import { Outage } from '@hookjet/errors';
import type { WorkspaceUid } from '@hookjet/records';
import { Database } from '@hookjet/storage';
import { Injectable } from '@nestjs/common';

const FIRST_PAUSE_MS = 30;
const LONGEST_PAUSE_MS = 250;
/** After a write, which has succeeded whether or not the log shows it yet. */
const BRIEFLY_MS = 3000;
/** Before a decision that a stale log would get wrong. */
const PATIENTLY_MS = 15_000;

type Column = 'seen' | 'sequence';

export class LogBehind extends Outage {}

/** The log follows FACTS at a short distance. This waits until it has come far enough. */
@Injectable()
export class CatchUp {
  constructor(
    private readonly database: Database,
    private readonly broker: Broker,
    private readonly facts: FactLog,
  ) {}

  /** Never fails, so that a caller is not told to repeat what has been done. */
  async afterWrite(written: FactPosition): Promise<void> {
    await this.reach('seen', written, BRIEFLY_MS).catch(() => false);
  }

  /** `whole` also waits for the new deliveries that the projector buffers under load. */
  beforeDeciding(workspace: WorkspaceUid, { whole = false } = {}): Promise<void> {
    return this.require(whole ? 'sequence' : 'seen', this.broker.partitionOf(workspace));
  }

  /** Likewise, `whole`, for these workspaces or else all. */
  async beforeDecidingAcross(workspaces: readonly WorkspaceUid[] | undefined): Promise<void> {
    const { broker } = this;
    const partitions = workspaces?.map((uid) => broker.partitionOf(uid));
    const distinct = new Set(partitions ?? Array(broker.partitions).keys());
    await Promise.all([...distinct].map((partition) => this.require('sequence', partition)));
  }

  /** Whether the log comes to have all of these facts, soon. */
  async hasWholly(positions: readonly FactPosition[]): Promise<boolean> {
    for (const position of positions) {
      if (!(await this.reach('sequence', position, PATIENTLY_MS))) return false;
    }
    return true;
  }

  /** Whether every fact up to there is in the log. It does not wait. */
  hasWritten(position: FactPosition): Promise<boolean> {
    return this.isPast('sequence', position);
  }

  private async require(column: Column, partition: number): Promise<void> {
    const last = { partition, sequence: await this.facts.lastSequence(partition) };
    if (await this.reach(column, last, PATIENTLY_MS)) return;
    throw new LogBehind('The delivery log is catching up; try again shortly');
  }

  private async reach(column: Column, position: FactPosition, patience: number): Promise<boolean> {
    const deadline = Date.now() + patience;
    for (let pause = FIRST_PAUSE_MS; Date.now() < deadline; pause *= 1.3) {
      if (await this.isPast(column, position)) return true;
      await sleep(Math.min(pause, LONGEST_PAUSE_MS));
    }
    return false;
  }

  private async isPast(column: Column, { partition, sequence }: FactPosition): Promise<boolean> {
    if (sequence === 0) return true;
    const query = `select from log_cursors where partition = $1 and ${column} >= $2`;
    return Boolean((await this.database.pool.query(query, [partition, sequence])).rowCount);
  }
}
