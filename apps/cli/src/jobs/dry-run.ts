import type { Schemas } from '@hookjet/client';
import { printTable, say } from '../terminal/output';
import { amount, type Job } from './job';
import { sayCounts } from './outcome';
import type { Selection } from './selection';

export type DryRun = Schemas['DryRunView'] & { readonly counts?: object };

const SAMPLE = 10;

function added(counts: object | undefined, more: object | undefined): object | undefined {
  const earlier = new Map<string, unknown>(Object.entries(counts ?? {}));
  const sums = Object.entries(more ?? {}).map(
    ([name, count]) => [name, Number(count) + Number(earlier.get(name) ?? 0)] as const,
  );
  return more && Object.fromEntries(sums);
}

/** Counts each of the selections up to the same time, and adds them up. */
export async function countAll(
  [first = {}, ...others]: readonly Selection[],
  count: (selection: Selection) => Promise<DryRun>,
): Promise<DryRun> {
  let all = await count(first);
  for (const selection of others) {
    const part = await count({ ...selection, until: all.until });
    all = {
      ...all,
      total: all.total + part.total,
      may_find_more: all.may_find_more || part.may_find_more,
      counts: added(all.counts, part.counts),
      sample: [...all.sample, ...part.sample].slice(0, SAMPLE),
    };
  }
  return all;
}

export function countedAmount({ total, may_find_more }: DryRun, kind: Job['kind']): string {
  if (!may_find_more) return amount(total, kind);
  return kind === 'erasure'
    ? `${amount(total, kind)} in the log, and any that are not in it`
    : `at least ${amount(total, kind)}`;
}

export function printDryRun(found: DryRun, kind: Job['kind']): void {
  const { total, sample } = found;
  say(`This selects ${countedAmount(found, kind)}${total > sample.length ? '. Among them:' : ''}`);
  if (sample.length > 0) {
    printTable(sample, { WORKSPACE: 'workspace', ID: 'id', TYPE: 'type', ACCEPTED: 'accepted_at' });
  }
  sayCounts([found]);
}
