export type { EndpointCredentials, OAuthCredentials, TlsCredentials } from './credentials';
export { Egress, type OutgoingRequest } from './egress';
export { EgressModule } from './egress.module';
export { MASK } from './excerpt';
export type { UrlCheck, UrlDemands } from './guard';
export { openFileLimit } from './open-file-limit';
export type { Exchange, Outcome } from './outcome';
export { loginOf, withMaskedLogin } from './target';
export type { UrlFault, UrlFaultCode } from './target';
