import type { PendingDelivery, Stamp } from '@hookjet/records';
import { type EventTraits, type Selection, type Selector, selectorOf } from './selection';

/** An order that the retries which were waiting at an endpoint at some moment are due from then. */
export interface Hastening {
  readonly at: number;
  /** Absent for all of them. */
  readonly selection?: Selection;
  /** Its job was cancelled after this delivery, and later ones keep their times. */
  readonly through?: Stamp;
}

/** An endpoint's hastenings, oldest first. */
export interface Hastened {
  readonly hastenings: readonly Hastening[];
}

const selectors = new WeakMap<Selection, Selector>();

function compiled(selection: Selection): Selector {
  let selector = selectors.get(selection);
  if (!selector) selectors.set(selection, (selector = selectorOf(selection)));
  return selector;
}

/** When its retries were last made due, or 0. */
export const lastHastenedAt = ({ hastenings }: Hastened): number => hastenings.at(-1)?.at ?? 0;

/**
 * When a waiting retry is due: infinite if nothing hastens it, and undefined if that takes `traits`.
 * It is due at the hastening's own time, and not at once, so that its next failure comes after that
 * time however the clocks differ, and is not hastened again.
 */
export function hastenedTo(
  { hastenings }: Hastened,
  { delivery, progress }: Pick<PendingDelivery, 'delivery' | 'progress'>,
  traits?: EventTraits,
): number | undefined {
  const waitsSince = progress.lastFailedAt ?? progress.runStartedAt;
  let isInDoubt = false;
  for (const { at, selection, through } of hastenings) {
    if (waitsSince >= at || (through !== undefined && delivery.stamp > through)) continue;
    const isSelected = selection ? compiled(selection)(delivery, traits) : true;
    if (isSelected) return at;
    if (isSelected === undefined) isInDoubt = true;
  }
  return isInDoubt ? undefined : Infinity;
}
