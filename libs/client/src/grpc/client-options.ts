import { type ChannelCredentials, InterceptingCall, type Interceptor } from '@grpc/grpc-js';
import { type GrpcOptions, Transport } from '@nestjs/microservices';
import { authorizationWith, refuseUnknown } from '../options';
import { loadDefinition, PROTO_PACKAGE } from './definition';

export interface GrpcConnection {
  /** The host and port of Hookjet's gRPC server, such as `127.0.0.1:8471`. */
  readonly url: string;
  /** A producer key, or the operator key. It goes with every call that has no key of its own. */
  readonly key: string;
  /** For TLS. Without them the connection is plain text. */
  readonly credentials?: ChannelCredentials;
}

/** gRPC's own call credentials work only over TLS. */
function authorizing(authorization: string): Interceptor {
  return (options, nextCall) =>
    new InterceptingCall(nextCall(options), {
      start(given, listener, next): void {
        const metadata = given.clone();
        const hasKey = ['authorization', 'x-api-key'].some((name) => given.get(name).length > 0);
        if (!hasKey) metadata.set('authorization', authorization);
        next(metadata, listener);
      },
    });
}

/** For Nest's `ClientsModule` and `ClientProxyFactory`. */
export function grpcClientOptions(
  connection: GrpcConnection,
): GrpcOptions & { transport: Transport.GRPC } {
  const { url, key, credentials, ...others } = connection;
  refuseUnknown(others);
  const address = typeof url === 'string' ? url.trim() : '';
  if (address === '' || /^(https?|grpcs?):\/\//i.test(address)) {
    throw new TypeError('url: must be a host and port, like 127.0.0.1:8471');
  }
  return {
    transport: Transport.GRPC,
    options: {
      url: address,
      package: PROTO_PACKAGE,
      packageDefinition: loadDefinition(),
      credentials,
      channelOptions: { interceptors: [authorizing(authorizationWith(key))] },
    },
  };
}
