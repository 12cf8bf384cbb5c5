export * from './delivery';
export * from './event';
export * from './fact';
export {
  decodeFrame,
  encodeFrame,
  FORMAT_VERSION,
  type Frame,
  UnreadableRecord,
  versionOf,
} from './frame';
export * from './ids';
export { decodePack, encodePack, encodeQueued, hasWork, type Pack } from './pack';
