import { type AcceptedEvent, encodeEventsRecord } from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import { Broker } from './broker';
import { identityOf } from './event-log';
import { publishOnce } from './publish-promptly';
import { StorageGauge } from './storage-gauge';
import { StorageShares } from './storage-shares';

const RUN_BYTES = 256 * 1024;

export interface KeyedEvent {
  readonly event: AcceptedEvent;
  readonly key: string;
}

/**
 * Stores a run of one workspace's events, as `EventLog.appendOnce` would each. There is room for all
 * or for none, and they leave together and are not sent again, so none can overtake another.
 */
@Injectable()
export class EventRuns {
  constructor(
    private readonly broker: Broker,
    private readonly storage: StorageGauge,
    private readonly shares: StorageShares,
  ) {}

  /** A run ends with the event that takes it past this. */
  get mostBytes(): number {
    return Math.min(RUN_BYTES, this.storage.modestBytes);
  }

  /** For a repeat, the value is the sequence of the event that had its key. */
  append(run: readonly KeyedEvent[]): Promise<PromiseSettledResult<number | undefined>[]> {
    const { broker } = this;
    const { workspace } = (run[0] as KeyedEvent).event.head;
    const stream = broker.namespace.events(broker.partitionOf(workspace));
    const frames = run.map(({ event }) => encodeEventsRecord({ kind: 'events', events: [event] }));
    const publish = async ({ key }: KeyedEvent, index: number): Promise<number | undefined> => {
      const [frame, identity] = [frames[index] as Buffer, identityOf(workspace, key)];
      const { duplicate, seq } = await publishOnce(broker, stream.subject, frame, identity);
      return duplicate ? seq : undefined;
    };
    const bytes = frames.reduce((sum, { length }) => sum + length, 0);
    return this.shares.ifRoom(workspace, () =>
      this.storage.ifRoom({ streams: [stream], bytes }, () => Promise.allSettled(run.map(publish))),
    );
  }
}
