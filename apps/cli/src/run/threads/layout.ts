import { availableParallelism } from 'node:os';
import type { Role } from '../roles';
import { cpuQuota } from './cpu-quota';

/** The apps of each thread. The first is the main one. */
type Layout = [Role[], ...Role[][]];

/** By the number of threads. Delivery does the most work, and the API the next most. */
const LAYOUTS: [Layout, ...Layout[]] = [
  [['api', 'worker', 'fanout', 'delivery']],
  [['api', 'worker', 'fanout'], ['delivery']],
  [['api'], ['worker', 'fanout'], ['delivery']],
  [['api'], ['worker'], ['fanout'], ['delivery']],
];

/** Each thread has its own code, heap and cache of the settings. A small container gets fewer. */
const MEMORY_FOR_A_THREAD = 512 * 2 ** 20;

function threadsThatFit(): number {
  const memory = process.constrainedMemory() || Infinity;
  return Math.floor(Math.min(availableParallelism(), cpuQuota(), memory / MEMORY_FOR_A_THREAD));
}

export function shareOutApps(threads = threadsThatFit()): Layout {
  return LAYOUTS.findLast((layout) => layout.length <= threads) ?? LAYOUTS[0];
}
