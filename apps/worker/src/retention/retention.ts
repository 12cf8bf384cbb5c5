import { Expiry, Hastenings, LogEraser } from '@hookjet/delivery-log';
import { Directory, EarlierRouting } from '@hookjet/directory';
import { Settings } from '@hookjet/settings';
import { Database, expireRefusals } from '@hookjet/storage';
import { Log } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import { BackgroundTask } from '../tasks/background-task';
import { SettledTime } from './settled-time';

const SWEEPS_BETWEEN_ORPHAN_HUNTS = 60;

/** Deletes what has expired from Postgres, and frees its space. */
@Injectable()
export class Retention extends BackgroundTask {
  private sweeps = 0;

  constructor(
    private readonly database: Database,
    private readonly directory: Directory,
    private readonly earlier: EarlierRouting,
    private readonly expiry: Expiry,
    private readonly settled: SettledTime,
    private readonly eraser: LogEraser,
    private readonly hastenings: Hastenings,
    private readonly settings: Settings,
    log: Log,
  ) {
    super('Retention', log);
  }

  protected async step(signal: AbortSignal): Promise<number> {
    const { pool } = this.database;
    const profiles = await this.directory.latestProfiles();
    const cutoff = Date.now() - profiles.longestRetention;

    await this.expiry.expireAll({ cutoff, settledBefore: await this.settled.read(), signal });
    await this.earlier.forgetBefore(cutoff - this.settings.backlogMaxAge);
    await pool.query('delete from kept_answers where expires_at < now() and claimed_until < now()');
    await expireRefusals(pool);
    await this.hastenings.forgetSpent();
    if (this.sweeps % SWEEPS_BETWEEN_ORPHAN_HUNTS === 0) await this.eraser.eraseOrphans();
    this.sweeps += 1;

    return this.settings.retentionInterval;
  }
}
