export type { AnswerOf, ItemOf, ListRoute, Page, QueryOf, RequestOf, Route, Schemas } from './api';
export type { CallArguments, CallOf, CallOptions } from './call';
export { type ClientOptions, HookjetClient } from './client';
export { HookjetError, type Problem } from './error';
export type {
  AnyCatalog,
  Catalog,
  EventOf,
  Fault,
  HookjetEvent,
  Receipt,
  Recipient,
  Refused,
  Result,
} from './event';
export type { HookjetResponse } from './exchange';
export type { ReceivedHeaders } from './verify/headers';
export type { BuiltInProfile, SigningProfile } from './verify/scheme';
export {
  type RawBody,
  type StandardWebhook,
  type VerificationCode,
  VerificationError,
  type VerifierOptions,
  type WebhookOf,
  WebhookVerifier,
} from './verify/verifier';
