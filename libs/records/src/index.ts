export { attemptOf, type AttemptTuple, tupleOfAttempt } from './attempt';
export { encodeBlank, encodeStandIn, isBlank, type StandIn, standInOf } from './blank';
export * from './claim';
export * from './content';
export * from './delivery';
export { Erased, type Remains } from './erased';
export * from './event';
export * from './fact';
export {
  decodeFrame,
  encodeFrame,
  FIRST_VERSION,
  FORMAT_VERSION,
  type Frame,
  type FrameParts,
  sizeOf,
  UNCOPIED_FROM_BYTES,
  UnreadableRecord,
  versionOf,
} from './frame';
export * from './ids';
export {
  decodePack,
  decodeQueued,
  encodePack,
  encodePackToSend,
  encodeQueued,
  hasWork,
  type KeptBody,
  type Pack,
  queuedBytesOf,
  type QueuedDeliveries,
} from './pack';
