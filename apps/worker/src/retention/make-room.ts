import { Broker, Histories, type History, StorageGauge, StreamTrimmer } from '@hookjet/broker';
import { Log } from '@hookjet/telemetry';
import {
  type BeforeApplicationShutdown,
  Injectable,
  type OnApplicationBootstrap,
} from '@nestjs/common';
import { BackgroundTask } from '../tasks/background-task';
import { LogProgress } from './log-progress';

const INTERVAL_MS = 1000;
const WHILE_SHORT_MS = 250;
/** For an outage of Postgres, in which the last reading has to do. */
const PROGRESS_FRESH_FOR_MS = 30_000;
const WARNING_INTERVAL_MS = 3_600_000;

/**
 * Gives up the streams' oldest history before new work needs its room. Every worker does
 * this, since a store that is full grants no lease.
 */
@Injectable()
export class MakeRoom
  extends BackgroundTask
  implements OnApplicationBootstrap, BeforeApplicationShutdown
{
  private readonly stopping = new AbortController();
  private warnedAt = 0;

  constructor(
    private readonly broker: Broker,
    private readonly progress: LogProgress,
    private readonly histories: Histories,
    private readonly storage: StorageGauge,
    private readonly trimmer: StreamTrimmer,
    log: Log,
  ) {
    super('Making room in NATS', log);
  }

  onApplicationBootstrap(): void {
    this.storage.history.onAskedForRoom(() => this.wake());
    void this.run(this.stopping.signal);
  }

  beforeApplicationShutdown(): void {
    this.stopping.abort();
  }

  protected async step(): Promise<number> {
    if (!this.broker.connected) return INTERVAL_MS;
    await this.storage.refresh();
    const { mayRunShort } = this.storage;
    if (!mayRunShort && Date.now() - this.progress.readAt < PROGRESS_FRESH_FOR_MS)
      return INTERVAL_MS;
    const logged = await this.progress.readOrRecall();
    if (!mayRunShort) return INTERVAL_MS;

    const histories = await this.histories.all(logged);
    this.report(histories);
    // Another worker may have made room meanwhile.
    await this.storage.refresh();
    const { excessBytes, excessByStream } = this.storage;
    const overfull = histories.filter(({ stream }) => excessByStream.has(stream.name));
    if (excessBytes === 0 && overfull.length === 0) return INTERVAL_MS;

    const freeOne = (history: History): Promise<boolean> =>
      this.trimmer.free([history], excessByStream.get(history.stream.name) ?? 0);
    const { copies } = this.broker;
    const claimsWent =
      excessBytes > 0 && (await this.trimmer.freeClaims(this.storage.limitBytes / copies));
    const gaveWay =
      (await Promise.all(overfull.map(freeOne))).includes(true) ||
      (excessBytes > 0 && (await this.trimmer.free(histories, excessBytes / copies)));
    if (!gaveWay && !claimsWent) return WHILE_SHORT_MS;
    this.report(histories);
    this.warn();
    return 0;
  }

  private report(histories: readonly History[]): void {
    const spare = histories.map(
      (each) => [each.stream.name, Math.round(this.trimmer.spareBytes(each))] as const,
    );
    this.storage.history.report(new Map(spare));
  }

  private warn(): void {
    if (Date.now() - this.warnedAt < WARNING_INTERVAL_MS) return;
    this.warnedAt = Date.now();
    const fields = { used_bytes: this.storage.usedBytes, limit_bytes: this.storage.limitBytes };
    this.log.warn(fields, 'NATS is short of storage, so finished history gives way');
  }
}
