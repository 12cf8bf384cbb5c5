import type { EnvelopeValues, Profile, Scope } from '@hookjet/profiles';
import type { AcceptedEvent } from '@hookjet/records';
import { isEmptyObject, mergeObjects } from './splice';

export interface BodyParts {
  readonly profile: Profile;
  readonly event: AcceptedEvent;
  readonly workspace: EnvelopeValues['workspace'];
  readonly scope: Scope;
  /** The event's `workspaceData`, or one recipient's `data`. */
  readonly addition?: Buffer;
  readonly messageId?: string;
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
  const data = mergeObjects(event.data, addition);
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
