import { EventRuns } from '@hookjet/broker';
import type { AcceptedEvent } from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import { Acceptor, ownKeyOf, resultOfRepeat } from '../acceptor';
import { Appender } from '../appender';
import type { Call } from '../call';
import type { Result } from '../result';
import { Tally } from '../tally';
import { type Candidate, decide } from './forwarded';

/** Stores one workspace's events so that none overtakes one that has to wait. */
@Injectable()
export class OrderedAppender {
  constructor(
    private readonly acceptor: Acceptor,
    private readonly runs: EventRuns,
    private readonly appender: Appender,
    private readonly tally: Tally,
  ) {}

  /**
   * A run fails from some point on, unless the broker comes back in the middle of it, or knows some
   * of it from an earlier try. So events go alone until one is stored that the broker had not seen.
   */
  async append(call: Call, candidates: readonly Candidate[]): Promise<void> {
    for (let from = 0, isClear = false; from < candidates.length;) {
      const run = candidates.slice(from, isClear ? this.endOfRun(candidates, from) : from + 1);
      try {
        isClear = await this.appendRun(call, run);
      } catch (error) {
        decide(run, this.tally.explain(error));
      }
      const wait = run.find(({ forwarded }) => forwarded.wait)?.forwarded.wait;
      if (wait) return decide(candidates, wait);
      from += run.length;
    }
  }

  private endOfRun(candidates: readonly Candidate[], from: number): number {
    let end = from;
    for (let room = this.runs.mostBytes; room > 0 && end < candidates.length; end++)
      room -= (candidates[end] as Candidate).draft.size;
    return end;
  }

  /** True if the broker had not seen the last of them. */
  private async appendRun(call: Call, run: readonly Candidate[]): Promise<boolean> {
    const keyed = run.map((candidate) => {
      const { origin, headers } = candidate.forwarded.message;
      const traced = headers?.traceparent ? { ...call, traceparent: headers.traceparent } : call;
      const event = this.acceptor.accept(traced, candidate, candidate);
      return { event, key: ownKeyOf(candidate.draft) ?? `origin.${origin}`, candidate };
    });
    const outcomes = await this.runs.append(keyed);
    await Promise.all(
      keyed.map(async ({ event, candidate }, index) => {
        const outcome = outcomes[index] as (typeof outcomes)[number];
        candidate.forwarded.result =
          outcome.status === 'rejected'
            ? this.tally.explain(outcome.reason)
            : await this.resultOf(candidate, event, outcome.value.repeats);
      }),
    );
    const last = outcomes.at(-1);
    return last?.status === 'fulfilled' && last.value.isFirstTry;
  }

  /** A message that is known by its origin repeats itself, even if a new map makes more of it. */
  private async resultOf(
    { id, draft }: Candidate,
    event: AcceptedEvent,
    earlierAt: number | undefined,
  ): Promise<Result> {
    if (earlierAt === undefined || !ownKeyOf(draft))
      return { id, duplicate: earlierAt !== undefined };
    return this.appender.earlierOf(event, earlierAt).then(
      (earlier) => resultOfRepeat(earlier, event, draft),
      (error: unknown) => this.tally.explain(error),
    );
  }
}
