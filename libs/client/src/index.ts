export { type ClientOptions, HookjetClient } from './client';
export { HookjetError } from './error';
export type { Fault, HookjetEvent, Receipt, Recipient, Refused, Result } from './event';
