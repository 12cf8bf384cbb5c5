export { checkDraft } from './check-draft';
export { collapse } from './collapse';
export type { EventDraft, EventLimits } from './draft';
export { isObject } from './json';
export {
  type BatchLimits,
  checkBatchLength,
  MARGIN_BYTES,
  readBatch,
  readEvent,
} from './read-json';
export { type EventMessage, readMessage } from './read-message';
export { Refusal, type RefusalCode, shortened, tooLarge } from './refusal';
export { type BodyParts, renderBody } from './render';
export { differenceBetween } from './same-event';
export { mergeObjects, withoutMembers } from './splice';
