export { harmless, harmlessLines, indented } from './harmless';
export { isoTime } from './iso-time';
