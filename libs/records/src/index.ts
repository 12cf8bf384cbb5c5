export * from './decision';
export * from './delivery';
export * from './event';
export * from './fact';
export { decodeFrame, encodeFrame, FORMAT_VERSION, UnreadableRecord } from './frame';
export * from './held';
export * from './ids';
export { decodePack, encodePack, type Pack } from './pack';
