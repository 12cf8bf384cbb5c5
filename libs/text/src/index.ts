export { detailOfCode, explainFailure, isExplained } from './failures';
export { harmless, harmlessLines, indented } from './harmless';
export { indentJson } from './indent-json';
export { isoTime } from './iso-time';
