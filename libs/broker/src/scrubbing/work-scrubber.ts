import { type Erased, type Remains, type SetAside, SHARED } from '@hookjet/records';
import { Settings } from '@hookjet/settings';
import { Injectable } from '@nestjs/common';
import { RenewalSignals } from '../broadcast';
import { Broker } from '../broker';
import { kindOfStream, type Stream } from '../namespace';
import { RETRIES } from '../partition-streams';
import { Queues } from '../queues';
import { type Copy, SetAsideStore } from '../set-aside';
import { messagesOn, overwriteMessage, readMessageInTurn } from '../single-messages';
import { type Barriers, Blocks } from './blocks';

/** How long an ordered queue's first message is given to go by itself. */
const PATIENCE = { intervals: 60, longestMs: 3_600_000 };

const under = ({ name, subject }: Stream, rest: string | number): Stream => ({
  name,
  subject: `${subject}.${rest}`,
});

function remainsOf({ origin, data }: Copy, erased: Erased): Remains {
  const kind = kindOfStream(origin.stream);
  if (kind === 'events') return erased.inEvents(data);
  return kind === 'held' ? erased.inHeld(data) : erased.inSetAside(data);
}

/** Takes erased content out of the streams of unfinished work. */
@Injectable()
export class WorkScrubber {
  constructor(
    private readonly broker: Broker,
    private readonly blocks: Blocks,
    private readonly queues: Queues,
    private readonly setAside: SetAsideStore,
    private readonly renewals: RenewalSignals,
    private readonly settings: Settings,
  ) {}

  /** When the oldest pack that is still open was stored. It may yet put its bodies in a queue. */
  async oldestPackTime(partition: number): Promise<number> {
    const { messages, first_ts } = await this.broker.stateOf(
      this.broker.namespace.dispatch(partition).name,
    );
    return messages > 0 ? Date.parse(first_ts) : Infinity;
  }

  /** Likewise for the packs of retries, which are stored only once their attempts have ended. */
  async oldestRetriesTime(partition: number): Promise<number> {
    const { name, subject } = under(this.broker.namespace.dispatch(partition), RETRIES);
    const query = { seq: 1, next_by_subj: subject };
    return (await readMessageInTurn(this.broker, SHARED, name, query))?.time ?? Infinity;
  }

  /** Overwrites what waits. A deleted workspace's queues are left to delivery, which empties them. */
  async scrub(partition: number, erased: Erased, signal: AbortSignal): Promise<void> {
    const overwrite = async (stream: Stream, remains: (data: Buffer) => Remains): Promise<void> => {
      for await (const { sequence, data } of messagesOn(this.broker, stream)) {
        signal.throwIfAborted();
        if (remains(data) !== 'all') await overwriteMessage(this.broker, stream.name, sequence);
      }
    };
    await overwrite(under(this.broker.namespace.held, partition), (data) => erased.inHeld(data));
    for (const workspace of new Set(erased.events.map((event) => event.workspace))) {
      await overwrite(under(this.broker.namespace.queue(partition), `${workspace}.*`), (data) =>
        erased.inQueued(data),
      );
    }
  }

  /** Yields each that it is about to remove. */
  async *scrubSetAside(erased: Erased): AsyncGenerator<SetAside> {
    for await (const copy of this.setAside.copies()) {
      if (remainsOf(copy, erased) === 'all') continue;
      yield copy.origin;
      await this.setAside.remove(copy);
    }
  }

  /** For the messages that have been finished. */
  async barriers(partition: number): Promise<Barriers> {
    // HELD's are overwritten as they go. Those that the first release left go with their file.
    await this.closeBlock(this.broker.namespace.held);
    const barriers: Barriers = {};
    for (const stream of [
      this.broker.namespace.dispatch(partition),
      this.broker.namespace.queue(partition),
    ]) {
      const barrier = await this.closeBlock(stream);
      if (barrier) barriers[stream.name] = barrier;
    }
    return barriers;
  }

  /** Asks delivery to write again each queued message from before the barrier. */
  async renewQueues(partition: number, before: number): Promise<void> {
    const { intervals, longestMs } = PATIENCE;
    const overdueAt = Date.now() - Math.min(intervals * this.settings.retentionInterval, longestMs);
    for (const { workspace, endpoint } of await this.queues.sizes(partition)) {
      const { name, subject } = under(
        this.broker.namespace.queue(partition),
        `${workspace}.${endpoint}`,
      );
      const first = await readMessageInTurn(this.broker, SHARED, name, {
        seq: 1,
        next_by_subj: subject,
      });
      if (!first || first.sequence >= before) continue;
      this.renewals.send({ workspace, endpoint, before, isOverdue: first.time < overdueAt });
    }
  }

  /** An empty stream has none of its old blocks. */
  private async closeBlock(stream: Stream): Promise<number | undefined> {
    const { name } = stream;
    if ((await this.broker.stateOf(name)).messages === 0) return undefined;
    // Nobody reads this subject, so what a crash left there would stay for ever.
    const padding = under(stream, 'padding');
    for await (const { sequence } of messagesOn(this.broker, padding)) {
      await this.broker.deleteMessage(name, sequence);
    }
    return this.blocks.close(padding);
  }
}
