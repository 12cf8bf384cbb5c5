import { Broker, EventContents, FactLog, type FactPosition } from '@hookjet/broker';
import { CatchUp } from '@hookjet/delivery-log';
import { kindOf } from '@hookjet/errors';
import { Injectable } from '@nestjs/common';

/** Fan-out had finished with the events before `time` when FACTS ended at `ends`. */
interface Sighting {
  readonly time: number;
  readonly ends: readonly FactPosition[];
}

/**
 * The time before which every event has its decision in the log. An event's content is logged first,
 * and until then nothing else in the log says that it is needed, however old it is.
 */
@Injectable()
export class SettledTime {
  private settled = 0;
  /** One that the log has yet to reach. It is kept, so that a log which always lags gets there. */
  private sighting?: Sighting;

  constructor(
    private readonly broker: Broker,
    private readonly contents: EventContents,
    private readonly facts: FactLog,
    private readonly catchUp: CatchUp,
  ) {
    // NATS may have come back with other streams, whose ends the log would never reach.
    broker.onConnected(() => (this.sighting = undefined));
  }

  /** While NATS is away or the log is far behind, it stays as it was. */
  async read(): Promise<number> {
    try {
      this.sighting ??= this.broker.connected ? await this.look() : undefined;
    } catch (error) {
      if (kindOf(error) !== 'outage') throw error;
    }
    const { sighting } = this;
    if (sighting && (await this.catchUp.hasWholly(sighting.ends))) {
      this.settled = sighting.time;
      this.sighting = undefined;
    }
    return this.settled;
  }

  private async look(): Promise<Sighting> {
    const time = await this.contents.fannedOutBefore();
    const ends: FactPosition[] = [];
    for (let partition = 0; partition < this.broker.partitions; partition++) {
      ends.push({ partition, sequence: await this.facts.lastSequence(partition) });
    }
    return { time, ends };
  }
}
