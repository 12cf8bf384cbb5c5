import { Injectable } from '@nestjs/common';
import {
  type Copy,
  Dispatch,
  EventLog,
  FactLog,
  kindOfStream,
  SetAsideStore,
} from '@hookjet/broker';
import { kindOf } from '@hookjet/errors';
import {
  type AcceptedEvent,
  decodeEventsRecord,
  decodeFact,
  decodeHeld,
  decodePack,
  type SetAside,
} from '@hookjet/records';
import { Database } from '@hookjet/storage';
import { Log } from '@hookjet/telemetry';

/** So many uids fit in the room that a message keeps beside its event. */
const ENDPOINTS_PER_MESSAGE = 1000;

/** The condition for a row of `log_set_aside` that still needs attention. */
export const STILL_ASIDE = '(retried_at is null or retried_at < set_aside_at)';

const FACTS_ASIDE = `
  select stream, sequence::float8, set_aside_at::float8 as at, reason::json from log_set_aside
  where stream like '%FACTS' and ${STILL_ASIDE} order by log_set_aside.sequence`;

/** The log may not have heard of the message yet. */
const MARK = `
  insert into log_set_aside (stream, sequence, set_aside_at, reason, retried_at)
  values ($1, $2, $3, $4, $5)
  on conflict (stream, sequence) do update set retried_at = excluded.retried_at`;

export interface RetryCounts {
  retried: number;
  left: number;
}

/** Hands what was set aside back to the stage that it came from. A crash can only repeat one. */
@Injectable()
export class SetAsideRetrier {
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly database: Database,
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
    const { rows } = await this.database.pool.query<SetAside>(FACTS_ASIDE);
    for (const origin of rows) {
      const data = (await this.facts.get(origin.sequence)) ?? Buffer.alloc(0);
      counts[await this.retry({ origin, data, stored: [] })]++;
    }
    for await (const copy of this.store.copies()) counts[await this.retry(copy)]++;
    return counts;
  }

  private async retry(copy: Copy): Promise<keyof RetryCounts> {
    const { stream, sequence, at, reason } = copy.origin;
    try {
      await this.handBack(copy);
    } catch (error) {
      if (kindOf(error) === 'outage') throw error;
      this.log.warn({ stream, sequence, cause: String(error) }, 'a message stays set aside');
      return 'left';
    }
    const row = [stream, sequence, at, JSON.stringify(reason), Math.max(at, Date.now())];
    await this.database.pool.query(MARK, row);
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
        const jobs = pack.jobs.map((job) => ({
          ...job,
          progress: { ...job.progress, dueAt: undefined },
        }));
        return this.dispatch.send({ ...pack, jobs });
      }
    }
  }

  private async appendAgain(event: AcceptedEvent, setAsideAt: number): Promise<void> {
    const { sequence = setAsideAt, endpoints } = event.head.again ?? {};
    for (let from = 0; from < (endpoints?.length ?? 1); from += ENDPOINTS_PER_MESSAGE) {
      const again = { sequence, endpoints: endpoints?.slice(from, from + ENDPOINTS_PER_MESSAGE) };
      await this.events.append([{ ...event, head: { ...event.head, again } }]);
    }
  }
}
