import {
  type Copy,
  Dispatch,
  EventLog,
  FactLog,
  kindOfStream,
  SetAsideStore,
} from '@hookjet/broker';
import { SetAsideList } from '@hookjet/delivery-log';
import { kindOf } from '@hookjet/errors';
import {
  type AcceptedEvent,
  decodeEventsRecord,
  decodeFact,
  decodeHeld,
  decodePack,
} from '@hookjet/records';
import { Log } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';

/** So many uids fit in the room that a message keeps beside its event. */
const ENDPOINTS_PER_MESSAGE = 1000;

export interface RetryCounts {
  retried: number;
  left: number;
}

/** Hands what was set aside back to the stage that it came from. A crash can only repeat one. */
@Injectable()
export class SetAsideRetrier {
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly list: SetAsideList,
    private readonly store: SetAsideStore,
    private readonly events: EventLog,
    private readonly dispatch: Dispatch,
    private readonly facts: FactLog,
    private readonly log: Log,
  ) {}

  /** Calls take turns, so that an impatient second one sends nothing twice. */
  retryAll(): Promise<RetryCounts> {
    const counts = this.turn.then(() => this.retryEach());
    this.turn = counts.catch(() => undefined);
    return counts;
  }

  private async retryEach(): Promise<RetryCounts> {
    const counts = { retried: 0, left: 0 };
    for (const origin of await this.list.facts()) {
      const data = (await this.facts.get(origin.stream, origin.sequence)) ?? Buffer.alloc(0);
      counts[await this.retry({ origin, data, stored: [] })]++;
    }
    for await (const copy of this.store.copies()) counts[await this.retry(copy)]++;
    return counts;
  }

  private async retry(copy: Copy): Promise<keyof RetryCounts> {
    const { stream, sequence } = copy.origin;
    try {
      await this.handBack(copy);
    } catch (error) {
      if (kindOf(error) === 'outage') throw error;
      this.log.warn({ stream, sequence, cause: String(error) }, 'a message stays set aside');
      return 'left';
    }
    await this.list.markRetried(copy.origin);
    await this.store.remove(copy);
    return 'retried';
  }

  private async handBack({ origin, data }: Copy): Promise<unknown> {
    switch (kindOfStream(origin.stream)) {
      case 'events': {
        const record = decodeEventsRecord(data);
        // A marker has done its work: every process has heard of its change by now.
        const events = record.kind === 'events' ? record.events : [];
        for (const event of events) await this.appendAgain(event, origin.sequence);
        return;
      }
      case 'held': {
        const { event, place } = decodeHeld(data);
        return this.appendAgain(event, place[0]);
      }
      case 'facts':
        return this.facts.append(decodeFact(data));
      default: {
        // Only a queue can wait for a retry's time, so it is due now.
        const pack = decodePack(data);
        const deliveries = pack.deliveries.map((pending) => ({
          ...pending,
          progress: { ...pending.progress, dueAt: undefined },
        }));
        return this.dispatch.send({ ...pack, deliveries });
      }
    }
  }

  private async appendAgain(event: AcceptedEvent, setAsideAt: number): Promise<void> {
    const { sequence = setAsideAt, endpoints } = event.head.again ?? {};
    for (let from = 0; from < (endpoints?.length ?? 1); from += ENDPOINTS_PER_MESSAGE) {
      const again = { sequence, endpoints: endpoints?.slice(from, from + ENDPOINTS_PER_MESSAGE) };
      await this.events.append({ ...event, key: undefined, head: { ...event.head, again } });
    }
  }
}
