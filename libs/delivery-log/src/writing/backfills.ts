import { Broker, type Cursor } from '@hookjet/broker';
import type { WorkspaceUid } from '@hookjet/records';
import { Database } from '@hookjet/storage';
import { Injectable } from '@nestjs/common';

export interface Backfill {
  readonly cursor?: Cursor | null;
  readonly isDone: boolean;
}

const SAVE = `
  insert into log_backfills (partition, cursor, is_done) values ($1, $2, $3)
  on conflict (partition) do update set cursor = $2, is_done = $3`;

/** How far the log has copied, in each partition, the events that the first release left in EVENTS. */
@Injectable()
export class Backfills {
  constructor(
    private readonly database: Database,
    private readonly broker: Broker,
  ) {}

  async of(partition: number): Promise<Backfill> {
    const text = 'select cursor, is_done as "isDone" from log_backfills where partition = $1';
    const { rows } = await this.database.pool.query<Backfill>(text, [partition]);
    return rows[0] ?? { isDone: false };
  }

  async isDoneFor(workspace: WorkspaceUid): Promise<boolean> {
    return (await this.of(this.broker.partitionOf(workspace))).isDone;
  }

  async save(partition: number, { cursor, isDone }: Backfill): Promise<void> {
    await this.database.pool.query(SAVE, [partition, cursor, isDone]);
  }
}
