import { StorageGauge, StreamTrimmer } from '@hookjet/broker';
import { lastSpareFacts } from '@hookjet/delivery-log';
import { Pairing } from '@hookjet/directory';
import { Database } from '@hookjet/storage';
import { Log } from '@hookjet/telemetry';
import {
  type BeforeApplicationShutdown,
  Injectable,
  type OnApplicationBootstrap,
} from '@nestjs/common';
import { BackgroundTask } from '../tasks/background-task';

const INTERVAL_MS = 1000;
const WHILE_SHORT_MS = 250;
const WARNING_INTERVAL_MS = 60_000;

/**
 * Gives up the streams' oldest history when accepted work needs its room. Every worker does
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
    private readonly database: Database,
    private readonly pairing: Pairing,
    private readonly storage: StorageGauge,
    private readonly trimmer: StreamTrimmer,
    log: Log,
  ) {
    super('Making room in NATS', log);
  }

  onApplicationBootstrap(): void {
    void this.run(this.stopping.signal);
  }

  beforeApplicationShutdown(): void {
    this.stopping.abort();
  }

  protected async step(): Promise<number> {
    await this.storage.refresh();
    const { excessBytes, excessByStream, usedBytes, limitBytes } = this.storage;
    if (excessBytes === 0 && excessByStream.size === 0) return INTERVAL_MS;

    const spare = await lastSpareFacts(this.pairing, this.database.pool);
    if (excessBytes > 0) await this.trimmer.free(excessBytes, spare);
    else if ((await this.trimmer.freeEach(excessByStream, spare)) === 0) return WHILE_SHORT_MS;
    if (Date.now() - this.warnedAt > WARNING_INTERVAL_MS) {
      this.warnedAt = Date.now();
      const fields = { used_bytes: usedBytes, limit_bytes: limitBytes };
      this.log.warn(fields, 'NATS is short of storage, so finished history gives way');
    }
    return WHILE_SHORT_MS;
  }
}
