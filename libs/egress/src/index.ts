export type { EndpointCredentials, OAuthCredentials, TlsCredentials } from './credentials';
export { Egress, type OutgoingRequest } from './egress';
export { EgressModule } from './egress.module';
export { MASK } from './excerpt';
export type { Exchange, Outcome } from './outcome';
export type { UrlFault, UrlFaultCode } from './target';
export { loginOf, withMaskedLogin } from './url-login';
export type { UrlCheck, UrlDemands } from './guard';
