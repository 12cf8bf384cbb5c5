import type { Delivery, Stamp, WorkspaceUid } from '@hookjet/records';
import { subscribes } from './subscription';

/** The events that a job is about: those that meet all of these. No list is empty. */
export interface Selection {
  /** Bounds on the acceptance. `before` is never later than the request. */
  readonly from?: Stamp;
  readonly before: Stamp;
  /** Absent for all. */
  readonly workspaces?: readonly WorkspaceUid[];
  /** Names and patterns. */
  readonly eventTypes?: readonly string[];
  readonly eventIds?: readonly string[];
  readonly reference?: string;
  readonly recipient?: string;
  readonly producerKeyId?: string;
  readonly source?: string;
}

/** What a delivery knows of its event. */
export type EventName = Pick<Delivery, 'acceptance' | 'eventId' | 'eventType'>;

/** What only the event itself, or its row in the log, can tell. */
export interface EventTraits {
  readonly reference?: string;
  readonly producerKeyId?: string;
  readonly source?: string;
  readonly recipients: readonly string[];
}

/** Tests an event of a selected workspace. The answer is undefined if it takes `traits`, and they are missing. */
export type Selector = (event: EventName, traits?: EventTraits) => boolean | undefined;

export function selectorOf(selection: Selection): Selector {
  const { from = '', before, eventTypes = [] } = selection;
  const { reference, recipient, producerKeyId, source } = selection;
  const ids = selection.eventIds && new Set(selection.eventIds);
  return ({ acceptance, eventId, eventType }, traits) => {
    if (acceptance < from || acceptance >= before) return false;
    if (ids?.has(eventId) === false || !subscribes(eventTypes, eventType)) return false;
    if ((reference ?? recipient ?? producerKeyId ?? source) === undefined) return true;
    return (
      traits &&
      (reference === undefined || reference === traits.reference) &&
      (producerKeyId === undefined || producerKeyId === traits.producerKeyId) &&
      (source === undefined || source === traits.source) &&
      (recipient === undefined || traits.recipients.includes(recipient))
    );
  };
}
