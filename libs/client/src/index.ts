export type { AnswerOf, ItemOf, ListRoute, Page, QueryOf, RequestOf, Route, Schemas } from './api';
export { type ClientOptions, HookjetClient } from './client';
export { HookjetError } from './exchange';
export type { Fault, HookjetEvent, Receipt, Recipient, Refused, Result } from './event';
