import type { EnvelopeValues, Profile, Scope } from '@hookjet/profiles';
import type { AcceptedEvent } from '@hookjet/records';
import { findMember, isEmptyObject } from './splice';
import { surround, type Surroundings } from './wrapping';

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

export function surroundingsOf(parts: BodyParts): Surroundings {
  const { profile, event, workspace, scope, addition, messageId } = parts;
  const envelope = profile.envelope[scope];
  const values: EnvelopeValues = { event: event.head, workspace, messageId };
  const adds = addition !== undefined && !isEmptyObject(addition);
  return {
    before: envelope.before(values, adds || !isEmptyObject(event.data)),
    after: envelope.after(values),
    addition: adds ? addition : undefined,
    at: adds ? placeOfAdditions(profile, event) : undefined,
  };
}

/** The profile's envelope around the producer's own bytes. */
export const renderBody = (parts: BodyParts): Buffer =>
  surround(parts.event.data, surroundingsOf(parts));
