import { getHeapStatistics, setFlagsFromString } from 'node:v8';

/** V8 allows a smaller heap than this only on a small machine, or under a container's limit. */
const ROOMY_HEAP_BYTES = 2 * 1024 ** 3;

/** Call it once the code is loaded: V8 uses no cached code that was compiled under other flags. */
export function tuneCollector(): void {
  // After one burst V8 would put all later deliveries straight into the old generation, where they
  // and all that they refer to stay until a full collection.
  setFlagsFromString('--no-allocation-site-pretenuring');
  // Sharing out so short a collection takes more from the other threads than it saves this one.
  setFlagsFromString('--no-parallel-scavenge');
  // Tasks that mark the heap follow each other closely, and requests wait behind them.
  setFlagsFromString('--no-incremental-marking-task');
  // V8 would let the heap grow by only a tenth under a light load, where the full collection that
  // follows every two seconds sets the p99, and to four times its size under a heavy one.
  const isRoomy = getHeapStatistics().heap_size_limit >= ROOMY_HEAP_BYTES;
  setFlagsFromString(`--heap-growing-percent=${isRoomy ? 100 : 50}`);
}
