export * from './delivery';
export * from './event';
export * from './fact';
export { decodeFrame, encodeFrame, FORMAT_VERSION, UnreadableRecord } from './frame';
export * from './held';
export * from './ids';
export { type Decision, decodePack, encodePack, type EventOutcome, type Pack } from './pack';
