export { BadData, type ErrorKind, kindOf, NewerRecord, Outage } from './kind';
