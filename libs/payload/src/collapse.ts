import { hash } from 'node:crypto';
import type { AcceptedEvent, Recipient } from '@hookjet/records';
import { findMember, memberNames, withoutMembers } from './splice';

/** Every held event's key is in memory, so a long one is kept as its digest. */
const MAX_KEY_LENGTH = 1024;

/** A text or number in the data, as a collapse key. A number is taken as written, with every digit. */
export function collapseKeyIn(data: Buffer, name: string): string | undefined {
  const member = findMember(data, name);
  if (member?.depth !== 0) return undefined;
  const written = data.toString('utf8', member.start, member.end);
  const value: unknown = JSON.parse(written);
  const key = typeof value === 'number' ? written : value;
  if (typeof key !== 'string' || key === '') return undefined;
  return key.length > MAX_KEY_LENGTH ? hash('sha256', key) : key;
}

/**
 * Held events, oldest first and none of them a retraction, go out as the last one: to all their
 * recipients, each with their latest additions, less those that a later event removed. Its audience
 * comes with its data, and nothing else of the earlier ones can reach a workspace endpoint.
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
