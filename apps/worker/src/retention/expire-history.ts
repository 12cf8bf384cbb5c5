import { Histories, HistoryReach, StreamTrimmer } from '@hookjet/broker';
import { Expiry } from '@hookjet/delivery-log';
import { Directory } from '@hookjet/directory';
import { Settings } from '@hookjet/settings';
import { Database } from '@hookjet/storage';
import { Log } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import { BackgroundTask } from '../tasks/background-task';
import { LogProgress } from './log-progress';

/** Removes from the streams the finished history that is older than `HOOKJET_HISTORY`. */
@Injectable()
export class ExpireHistory extends BackgroundTask {
  constructor(
    private readonly database: Database,
    private readonly directory: Directory,
    private readonly expiry: Expiry,
    private readonly progress: LogProgress,
    private readonly histories: Histories,
    private readonly trimmer: StreamTrimmer,
    private readonly reach: HistoryReach,
    private readonly settings: Settings,
    log: Log,
  ) {
    super('Trimming the streams', log);
  }

  protected async step(): Promise<number> {
    const { history, idempotencyWindow, retentionInterval } = this.settings;
    const logged = await this.progress.read();
    const { longestRetention } = await this.directory.latestProfiles();
    const inUse = await this.expiry.retentionsInUse(this.database.pool);
    const keptFor = history ?? [...inUse.values()].reduce((a, b) => Math.max(a, b), 0);
    await this.reach.noteKeptFor(keptFor);
    for (const each of await this.histories.all(logged)) {
      // A repeat of an id is compared with the event that had it.
      await this.trimmer.expire(each, Date.now() - keptFor, Date.now() - idempotencyWindow);
    }
    // What is set aside is not finished, and may belong to any profile.
    await this.trimmer.expireSetAside(Date.now() - longestRetention);
    return retentionInterval;
  }
}
