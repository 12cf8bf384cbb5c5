import { type AcceptedEvent, encodeEventsRecord } from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import { Broker, type Stored } from './broker';
import { identityOf } from './event-log';
import { requireSequence } from './publish-promptly';
import { settleRepeat } from './settle-repeat';
import { StorageGauge } from './storage-gauge';
import { StorageShares } from './storage-shares';

const RUN_BYTES = 256 * 1024;
/** Each is needed only if another change of leader has spoilt the one before. */
const SPARE_KEYS = 5;

export interface KeyedEvent {
  readonly event: AcceptedEvent;
  readonly key: string;
}

export interface Appended {
  /** The sequence of an earlier event that had its key. */
  readonly repeats: number | undefined;
  /** The broker had never seen its key. */
  readonly isFirstTry: boolean;
}

type Answer = Stored & { readonly wasSpoilt?: boolean };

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

  append(run: readonly KeyedEvent[]): Promise<PromiseSettledResult<Appended>[]> {
    const { broker } = this;
    const { workspace } = (run[0] as KeyedEvent).event.head;
    const stream = broker.namespace.events(broker.partitionOf(workspace));
    const frames = run.map(({ event }) => encodeEventsRecord({ kind: 'events', events: [event] }));
    const publish = async ({ key }: KeyedEvent, index: number): Promise<Appended> => {
      const send = (suffix = ''): Promise<Stored> =>
        broker.publish(
          stream.subject,
          frames[index] as Buffer,
          identityOf(workspace, key + suffix),
        );
      const stored: Answer = await (run.length === 1
        ? this.sendPastSpoiltKeys(stream.name, send)
        : send());
      const { duplicate, seq } = requireSequence(stored);
      return { repeats: duplicate ? seq : undefined, isFirstTry: !duplicate && !stored.wasSpoilt };
    };
    const bytes = frames.reduce((sum, { length }) => sum + length, 0);
    return this.shares.ifRoom(workspace, () =>
      this.storage.ifRoom({ streams: [stream], bytes }, () => Promise.allSettled(run.map(publish))),
    );
  }

  /** The spare keys are always the same, so a later try finds the event under the one that took it. */
  private async sendPastSpoiltKeys(
    stream: string,
    send: (suffix?: string) => Promise<Stored>,
  ): Promise<Answer> {
    for (let spare = 0; ; spare++) {
      const suffix = spare > 0 ? `#${spare}` : undefined;
      const first = await send(suffix);
      if (first.seq > 0) return { ...first, wasSpoilt: spare > 0 };
      const second = await settleRepeat(this.broker, stream, () => send(suffix));
      if (second.seq > 0 || spare === SPARE_KEYS) return { ...second, wasSpoilt: true };
    }
  }
}
