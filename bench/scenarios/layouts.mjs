// The baseline runs in each of its layouts, and Hookjet is compared with the better.
import { medianOf } from './figures.mjs';

const nameOf = (processes) => `baseline, ${processes === '1' ? 'one process' : 'two processes'}`;

/** Turns the contender named `baseline` into one for each layout. */
export function inEachLayout(lab, contender) {
  if (contender.name !== 'baseline') return [contender];
  return lab.options.baselineProcesses.map((processes) => ({
    ...contender,
    name: nameOf(processes),
    processes,
  }));
}

/** Adds the better layout's runs as `baseline`. That has the 'highest' or 'lowest' median `field`. */
export function withBetterLayout(lab, runs, better, field) {
  const ranked = lab.options.baselineProcesses
    .map((processes) => runs[nameOf(processes)])
    .filter(Boolean)
    .sort((a, b) => medianOf(a, field) - medianOf(b, field));
  const baseline = ranked.at(better === 'highest' ? -1 : 0);
  return baseline ? { ...runs, baseline } : runs;
}
