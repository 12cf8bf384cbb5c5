import type { AcceptedEvent, Recipient } from '@hookjet/records';
import { memberNames, withoutMembers } from './splice';

/**
 * Held events, oldest first and none of them a retraction, go out as the last one: to all their
 * recipients, each with their latest additions, less those that a later event removed.
 */
export function collapse(events: readonly AcceptedEvent[]): AcceptedEvent {
  const last = events.at(-1);
  if (!last) throw new RangeError('there is no event to collapse');
  if (events.length === 1) return last;

  const latest = new Map<string, Recipient>();
  for (const { head, recipients } of events) {
    for (const userId of head.removeRecipients ?? []) latest.delete(userId);
    for (const recipient of recipients) latest.set(recipient.userId, recipient);
  }
  // An earlier addition was never checked against the final data, whose value is the newer one.
  const taken = new Set(memberNames(last.data));
  const recipients = [...latest.values()].map(({ userId, data }) => ({
    userId,
    data: data && withoutMembers(data, taken),
  }));
  return { ...last, recipients };
}
