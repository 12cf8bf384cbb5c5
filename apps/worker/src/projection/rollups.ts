import { ADD_CHANGES_EVERY_MS, addCountChanges } from '@hookjet/delivery-log';
import { Database } from '@hookjet/storage';
import { Log } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import { BackgroundTask } from '../tasks/background-task';

/** Brings the log's rollups up to date. Whoever reads them adds the changes that still wait. */
@Injectable()
export class Rollups extends BackgroundTask {
  constructor(
    private readonly database: Database,
    log: Log,
  ) {
    super('Counting', log);
  }

  protected async step(): Promise<number> {
    return (await addCountChanges(this.database.pool)) ? 0 : ADD_CHANGES_EVERY_MS;
  }
}
