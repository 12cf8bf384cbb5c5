export { harmless, harmlessLines, indented } from './harmless';
