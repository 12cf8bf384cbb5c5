import type { Steps, Work } from './filter-steps';
import type { NodeOf } from './filter-syntax';
import { equality, orderOf } from './filter-values';

export function* slice<Item>(
  items: readonly Item[],
  { start, stop, step }: NodeOf<'Slice'>,
  steps: Steps,
): Work<Item[]> {
  const by = step ?? 1;
  const [first, last] = by > 0 ? [0, items.length] : [items.length - 1, -1];
  const place = (at: number): number =>
    Math.min(
      Math.max(at < 0 ? at + items.length : at, Math.min(first, last)),
      Math.max(first, last),
    );
  const end = stop === null ? last : place(stop);
  const taken: Item[] = [];
  for (let at = start === null ? first : place(start); (end - at) * by > 0; at += by) {
    taken.push(items[at] as Item);
    if (steps.endTurn()) yield;
  }
  return taken;
}

export function* flattened(items: readonly unknown[], steps: Steps): Work<unknown[]> {
  const flat: unknown[] = [];
  for (const item of items) {
    if (steps.endTurn()) yield;
    if (!Array.isArray(item)) {
      flat.push(item);
      continue;
    }
    for (const inner of item) {
      flat.push(inner);
      if (steps.endTurn()) yield;
    }
  }
  return flat;
}

export function* hasItem(items: readonly unknown[], wanted: unknown, steps: Steps): Work<boolean> {
  for (let at = 0; at < items.length; at++) {
    const equal = equality(items[at], wanted, steps);
    if (typeof equal === 'boolean' ? equal : yield* equal) return true;
    if (steps.endTurn()) yield;
  }
  return false;
}

/** The largest item (1) or the smallest (-1). */
export function* extremeOf(
  items: readonly unknown[],
  direction: 1 | -1,
  steps: Steps,
): Work<unknown> {
  let best: unknown = items[0] ?? null;
  for (let at = 1; at < items.length; at++) {
    if ((orderOf(items[at], best, steps) ?? 0) * direction > 0) best = items[at];
    if (steps.endTurn()) yield;
  }
  return best;
}
