import type { Limit } from '@hookjet/broker';
import type { WorkspaceSnapshot } from '@hookjet/directory';
import type { WorkspaceUid } from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import { SharedLimits } from '../limits';
import type { Verdict } from './checker';
import { isRefused, isTransient, RateLimited, type Result } from './result';

const BURST_MS = 10_000;

const isUnstored = (result: Result): boolean => isRefused(result) || result.duplicate;

/** Stores the events at these places in the request. */
type Store = (places: readonly number[]) => Promise<Result[]>;

/** One workspace's valid events in a request, and how many of them have been let in. */
interface Demand {
  readonly workspace: WorkspaceSnapshot;
  readonly key: string;
  readonly limit: Limit;
  /** In the request. */
  readonly places: number[];
  admitted: number;
}

/**
 * One request against its workspaces' `ingest_limit`. A workspace's events are let in from the front,
 * so that sending the refused ones again keeps their order.
 */
export class Admission {
  constructor(
    private readonly limits: SharedLimits,
    private readonly demands: readonly Demand[],
  ) {}

  /** The verdicts, with a refusal for each event that there is no allowance for. */
  async admit(verdicts: readonly Verdict[]): Promise<Verdict[]> {
    await Promise.all(this.demands.map((demand) => this.admitMore(demand)));
    const admitted = [...verdicts];
    for (const { workspace, key, limit, places, admitted: count } of this.demands) {
      if (count === places.length) continue;
      const refusal = new RateLimited(
        `The workspace "${workspace.id}" is over its ingest_limit of ${limit.perSecond} events a second`,
        this.limits.retryAfter(key, limit),
      );
      for (const place of places.slice(count)) admitted[place] = refusal;
    }
    return admitted;
  }

  /** Nothing was stored after all. */
  cancel(): void {
    for (const { key, limit, admitted } of this.demands) this.limits.giveBack(key, limit, admitted);
  }

  /**
   * Only a stored event uses up allowance. What a repeat gives back goes to the refused events behind
   * it, or a batch that is sent again whole would never get past those that it stored the first time.
   */
  async settle(results: Result[], store: Store): Promise<void> {
    await Promise.all(this.demands.map((demand) => this.settleOne(demand, results, store)));
  }

  /** Likewise, where the refused ones wait for another turn anyway. */
  giveBackUnstored(results: readonly Result[]): void {
    for (const { key, limit, places, admitted } of this.demands) {
      const outcomes = places.slice(0, admitted).map((place) => results[place] as Result);
      this.limits.giveBack(key, limit, outcomes.filter(isUnstored).length);
    }
  }

  private async settleOne(demand: Demand, results: Result[], store: Store): Promise<void> {
    for (let tried = demand.places.slice(0, demand.admitted); tried.length > 0;) {
      const outcomes = tried.map((place) => results[place] as Result);
      const unstored = outcomes.filter(isUnstored);
      this.limits.giveBack(demand.key, demand.limit, unstored.length);
      // No event may overtake one that met an outage.
      if (unstored.length === 0 || unstored.some(isTransient)) return;
      tried = await this.admitMore(demand);
      const stored = await store(tried);
      tried.forEach((place, index) => (results[place] = stored[index] as Result));
    }
  }

  private async admitMore(demand: Demand): Promise<number[]> {
    const { key, limit, places, admitted: first } = demand;
    demand.admitted += await this.limits.take(key, limit, places.length - first);
    return places.slice(first, demand.admitted);
  }
}

@Injectable()
export class IngestLimits {
  constructor(private readonly limits: SharedLimits) {}

  /** Undefined if none of the events' workspaces has a limit. */
  admissionFor(verdicts: readonly Verdict[]): Admission | undefined {
    let demands: Map<WorkspaceUid, Demand> | undefined;
    verdicts.forEach((verdict, place) => {
      if (isRefused(verdict) || verdict.workspace.ingestLimit === null) return;
      const { workspace } = verdict;
      const limit = { perSecond: verdict.workspace.ingestLimit, burstMs: BURST_MS };
      const demand = (demands ??= new Map<WorkspaceUid, Demand>()).get(workspace.uid);
      if (demand) demand.places.push(place);
      else {
        const key = `ingest ${workspace.uid}`;
        demands.set(workspace.uid, { workspace, key, limit, places: [place], admitted: 0 });
      }
    });
    return demands && new Admission(this.limits, [...demands.values()]);
  }
}
