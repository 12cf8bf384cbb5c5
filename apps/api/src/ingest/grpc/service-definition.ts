import { dirname, join } from 'node:path';
import { loadSync, type PackageDefinition, type ServiceDefinition } from '@grpc/proto-loader';
import type { EventMessage } from '@hookjet/payload';

/** By the package's own name, so that the sources find it as the build does. */
export const PROTO_DIRECTORY = join(dirname(require.resolve('hookjet/package.json')), 'proto');
export const EVENTS_PROTO = join(PROTO_DIRECTORY, 'hookjet/v1/events.proto');
export const EVENTS_SERVICE = 'hookjet.v1.Events';

const methodsIn = (definition: PackageDefinition): ServiceDefinition =>
  definition[EVENTS_SERVICE] as ServiceDefinition;

const { Publish } = methodsIn(loadSync(EVENTS_PROTO, { keepCase: true }));

export const decodeEvent = Publish?.requestDeserialize as (message: Buffer) => EventMessage;

/** Has the handlers get each request as bytes, so that they can check its counts before decoding. */
export function leaveRequestsEncoded(definition: PackageDefinition): void {
  for (const method of Object.values(methodsIn(definition)))
    method.requestDeserialize = (bytes): Buffer => bytes;
}
