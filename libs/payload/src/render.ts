import type { EnvelopeValues, Profile, Scope } from '@hookjet/profiles';
import type { AcceptedEvent } from '@hookjet/records';
import { findMember, isEmptyObject, mergeObjects } from './splice';

export interface BodyParts {
  readonly profile: Profile;
  readonly event: AcceptedEvent;
  readonly workspace: EnvelopeValues['workspace'];
  readonly scope: Scope;
  /** The event's `workspaceData`, or one recipient's `data`. */
  readonly addition?: Buffer;
  readonly messageId?: string;
}

/** An event can have thousands of recipients, so its data is searched only once. */
const places = new WeakMap<AcceptedEvent, { readonly after: string; readonly at?: number }>();

function placeOfAdditions(profile: Profile, event: AcceptedEvent): number | undefined {
  const after = profile.eventTypes?.get(event.head.type)?.additionsAfter;
  if (!after) return undefined;
  let place = places.get(event);
  if (place?.after !== after) {
    places.set(event, (place = { after, at: findMember(event.data, after)?.end }));
  }
  return place.at;
}

/** The profile's envelope around the producer's own bytes. */
export function renderBody({
  profile,
  event,
  workspace,
  scope,
  addition,
  messageId,
}: BodyParts): Buffer {
  const data = mergeObjects(event.data, addition, addition && placeOfAdditions(profile, event));
  const envelope = profile.envelope[scope];
  const values: EnvelopeValues = { event: event.head, workspace, messageId };
  const before = envelope.before(values, !isEmptyObject(data));
  const after = envelope.after(values);

  const body = Buffer.allocUnsafe(
    Buffer.byteLength(before) + data.length - 2 + Buffer.byteLength(after),
  );
  let offset = body.write(before);
  offset += data.copy(body, offset, 1, data.length - 1);
  body.write(after, offset);
  return body;
}
