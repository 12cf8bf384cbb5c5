import { setTimeout as sleep } from 'node:timers/promises';
import {
  Blocks,
  Broker,
  Histories,
  type History,
  HistoryScrubber,
  WorkScrubber,
} from '@hookjet/broker';
import { type ScrubRound, ScrubRounds, SetAsideList, type Unscrubbed } from '@hookjet/delivery-log';
import { Injectable } from '@nestjs/common';
import { LogProgress } from '../retention/log-progress';

/** An attempt that was open at the erasure has ended by then, whatever its timeout, and been recorded. */
const SETTLED_AFTER_MS = 11 * 60_000;
/** Fan-out has heard of an erasure within this time. */
const PACKED_WITHIN_MS = 60_000;
/** Each server of a cluster drops its Raft log, which has copies of messages, within this time. */
const RAFT_LOG_MS = 10 * 60_000;
const READERS = { patienceMs: 30_000, pauseMs: 100 };

/** The two steps of a round of scrubbing, in one partition. Either may be repeated. */
@Injectable()
export class ScrubSteps {
  constructor(
    private readonly broker: Broker,
    private readonly rounds: ScrubRounds,
    private readonly progress: LogProgress,
    private readonly histories: Histories,
    private readonly history: HistoryScrubber,
    private readonly work: WorkScrubber,
    private readonly blocks: Blocks,
    private readonly setAside: SetAsideList,
  ) {}

  async due(partition: number): Promise<Unscrubbed | undefined> {
    const packedBefore = (await this.work.oldestPackTime(partition)) - PACKED_WITHIN_MS;
    const recordedBy = Math.min(Date.now(), await this.work.oldestRetriesTime(partition));
    return this.rounds.due(partition, Math.min(recordedBy - SETTLED_AFTER_MS, packedBefore));
  }

  /** Overwrites the messages that are still there. If some must stay for now, no round is opened. */
  async begin(
    partition: number,
    { erased, since }: Unscrubbed,
    signal: AbortSignal,
  ): Promise<void> {
    const histories = await this.awaitReaders(partition, signal);
    let isClean = true;
    for (const each of histories) {
      if (!(await this.history.scrub(each, erased, since, signal))) isClean = false;
    }
    await this.work.scrub(partition, erased, signal);
    for await (const origin of this.work.scrubSetAside(erased))
      await this.setAside.markRetried(origin);
    if (!isClean) return;

    const barriers = await this.work.barriers(partition);
    for (const { stream } of histories) {
      const barrier = await this.history.barrierFor(stream, since);
      if (barrier) barriers[stream.name] = barrier;
    }
    await this.rounds.open(partition, erased, barriers);
  }

  /** Works on emptying the blocks that may have messages which were gone already. */
  async advance(round: ScrubRound, signal: AbortSignal): Promise<void> {
    if (round.emptiedAt === null) {
      if (await this.emptyBlocks(round, signal)) await this.rounds.noteEmptied(round);
    } else if (!this.broker.clustered || Date.now() - round.emptiedAt > RAFT_LOG_MS) {
      await this.rounds.close(round);
    }
  }

  private async emptyBlocks(
    { partition, barriers }: ScrubRound,
    signal: AbortSignal,
  ): Promise<boolean> {
    let areEmpty = true;
    for (const [name, barrier] of Object.entries(barriers)) {
      if (await this.blocks.areGone(name, barrier)) continue;
      areEmpty = false;
      // Packs go by themselves.
      if (name === this.broker.namespace.queue(partition).name)
        await this.work.renewQueues(partition, barrier);
      const history = (await this.historiesOf(partition)).find(
        ({ stream }) => stream.name === name,
      );
      if (history) await this.history.moveUpTo(history, barrier, signal);
    }
    return areEmpty;
  }

  /** Gives fan-out and the log a while to pass what the streams have now. */
  private async awaitReaders(partition: number, signal: AbortSignal): Promise<History[]> {
    const ends = {
      events: (await this.history.addBlank(this.broker.namespace.events(partition))) - 1,
      facts: (await this.history.addBlank(this.broker.namespace.facts(partition))) - 1,
    };
    for (const deadline = Date.now() + READERS.patienceMs; ;) {
      const histories = await this.historiesOf(partition);
      const havePassed = histories.every(({ kind, read }) => read.sequence >= ends[kind]);
      if (havePassed || Date.now() > deadline) return histories;
      await sleep(READERS.pauseMs, undefined, { signal });
    }
  }

  private async historiesOf(partition: number): Promise<History[]> {
    const logged = await this.progress.read();
    return Promise.all([
      this.histories.events(partition, logged),
      this.histories.facts(partition, logged),
    ]);
  }
}
