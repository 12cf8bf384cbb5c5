export { grpcClientOptions, type GrpcConnection } from './client-options';
export type { EventsService, GrpcEvent, GrpcRefusal, GrpcResult } from './messages';
