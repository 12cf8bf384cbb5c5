import type { Grounds, NewRefusal } from '@hookjet/storage';
import type { Call } from './call';
import type { CheckedEvent } from './checker';
import { isRefused, type Refused } from './result';

/** A refused event, as far as it could be read. */
export type Subject = CheckedEvent['draft'] | Refused | undefined;

export function groundsOf({ code, detail }: Refused, subject: Subject): Grounds {
  const draft = isRefused(subject) ? undefined : subject;
  const { workspace, id, type, reference } = (isRefused(subject) ? subject.names : subject) ?? {};
  const recipients = draft?.recipients.map(({ userId }) => userId);
  const eventId = id ?? draft?.cloudEventId;
  return { code, detail, workspace, eventId, eventType: type, reference, recipients };
}

export function refusalIn({ transport, producer }: Call, grounds: Grounds): NewRefusal {
  const { keyId: producerKeyId, source } = producer;
  return { ...grounds, refusedAt: Date.now(), transport, producerKeyId, source };
}
