import { collapseKeyIn } from '@hookjet/payload';
import type { Profile } from '@hookjet/profiles';
import type { AcceptedEvent } from '@hookjet/records';

export interface Holding {
  /** With its collapse key, even if the producer gave none. */
  readonly event: AcceptedEvent;
  readonly window: number;
}

/** Undefined for an event that goes out at once: it is neither held nor a retraction. */
export function holdingOf(event: AcceptedEvent, profile: Profile): Holding | undefined {
  const { head, data } = event;
  if (head.again?.endpoints) return undefined;
  if (head.retract) return { event, window: 0 };
  const type = profile.eventTypes?.get(head.type);
  if (!type?.collapseWindow) return undefined;
  const collapseKey = head.collapseKey ?? (type.collapseBy && collapseKeyIn(data, type.collapseBy));
  if (!collapseKey) return undefined;
  return { event: { ...event, head: { ...head, collapseKey } }, window: type.collapseWindow };
}
