export { checkDraft } from './check-draft';
export { readBinaryEvent } from './cloudevents/read-binary';
export { readStructuredEvent, splitStructuredBatch } from './cloudevents/read-structured';
export { collapse, collapseKeyIn } from './collapse';
export { EVENT_ID, type EventDraft, type EventLimits } from './draft';
export { findCrowdedField, findRepeatedName } from './find-faults';
export { isObject, parseJson } from './json';
export {
  type BatchLimits,
  BrokenBatch,
  splitBatch,
  tooManyEvents,
  type UnreadEvent,
} from './read-batch';
export { MARGIN_BYTES, readEvent } from './read-json';
export { type EventMessage, readMessage } from './read-message';
export {
  type EventNames,
  invalid,
  Refusal,
  type RefusalCode,
  shortened,
  tooLarge,
  tooManyRecipients,
} from './refusal';
export { type BodyParts, renderBody, surroundingsOf } from './render';
export { canonicalEvent, differenceBetween } from './same-event';
export { measure } from './scanner';
export { findMember, memberNames, mergeObjects, withoutMembers } from './splice';
export { parseTime } from './time';
export { bodyFrom, surround, wrappingOf } from './wrapping';
export { type NestEnvelope, openNestEnvelope } from './nest-envelope';
export { bytesAt, type JsonDocument, readDocument } from './read-document';
