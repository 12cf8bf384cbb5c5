import type { Clock } from '@hookjet/clock';
import type { WorkspaceUid } from '@hookjet/records';
import { registerBusiest } from '@hookjet/telemetry';
import type { Registry } from 'prom-client';
import type { WorkspaceSettings } from '../ports';

type Figures = Iterable<readonly [WorkspaceUid, number]>;

/** What a partition says of its workspaces. A workspace may be named more than once. */
export interface WorkspacesReport {
  backlogs(): Figures;
  queuedBytes(): Figures;
}

const RATE_OVER_MS = 10_000;

/** Counts each workspace's attempts, over the last ten to twenty seconds. */
export class AttemptRates {
  private periods: { since: number; attempts: Map<WorkspaceUid, number> }[] = [];

  constructor(private readonly clock: Clock) {}

  add(workspace: WorkspaceUid, attempts: number): void {
    const period = this.recent().at(-1)?.attempts;
    period?.set(workspace, (period.get(workspace) ?? 0) + attempts);
  }

  *perSecond(): Figures {
    const periods = this.recent();
    const ms = Math.max(RATE_OVER_MS, this.clock.now() - (periods[0]?.since ?? 0));
    for (const { attempts } of periods) {
      for (const [workspace, count] of attempts) yield [workspace, (1000 * count) / ms];
    }
  }

  private recent(): AttemptRates['periods'] {
    const now = this.clock.now();
    if (now - (this.periods.at(-1)?.since ?? 0) >= RATE_OVER_MS) {
      const kept = this.periods.filter(({ since }) => now - since < 2 * RATE_OVER_MS);
      this.periods = [...kept, { since: now, attempts: new Map<WorkspaceUid, number>() }];
    }
    return this.periods;
  }
}

export function registerBusiestWorkspaces(
  registry: Registry,
  settings: WorkspaceSettings,
  rates: AttemptRates,
  partitions: () => WorkspacesReport[],
): void {
  const nameOf = (workspace: WorkspaceUid): string | undefined => settings.peek(workspace)?.id;
  const ofAll = (figure: keyof WorkspacesReport) => (): Figures =>
    partitions().flatMap((partition) => [...partition[figure]()]);
  registerBusiest(registry, 'attempts_per_second', nameOf, () => rates.perSecond());
  registerBusiest(registry, 'backlog', nameOf, ofAll('backlogs'));
  registerBusiest(registry, 'storage_bytes', nameOf, ofAll('queuedBytes'), 'queues');
}
