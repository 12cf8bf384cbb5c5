import { Broker } from '@hookjet/broker';
import { UnfinishedDeliveries } from '@hookjet/delivery-log';
import { Log } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import { BackgroundTask } from '../tasks/background-task';

const IDLE_MS = 2000;

/**
 * An unfinished delivery that is older than the streams was lost with the streams before them, and
 * is given up so that it can be recovered. This is done once for each loss, since a manual retry
 * makes an old delivery unfinished again.
 */
@Injectable()
export class LostDeliveries extends BackgroundTask {
  constructor(
    private readonly unfinished: UnfinishedDeliveries,
    private readonly broker: Broker,
    log: Log,
  ) {
    super('The search for lost deliveries', log);
  }

  protected async step(): Promise<number> {
    const deliveries = await this.unfinished.giveUpLost(this.broker.streamsCreatedAt);
    if (deliveries === 0) return IDLE_MS;
    this.log.error({ deliveries }, 'Deliveries that NATS lost are now dead: recover them');
    return 0;
  }
}
