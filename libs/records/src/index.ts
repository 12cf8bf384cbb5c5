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
export { decodePack, encodePack, hasWork, type Pack } from './pack';
