import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { loadSync, type PackageDefinition, type ServiceDefinition } from '@grpc/proto-loader';

export const PROTO_PACKAGE = 'hookjet.v1';

/** The package's root is further up in `hookjet` than in the SDK's own package. */
function findProto(directory: string): string {
  const file = join(directory, 'proto/hookjet/v1/events.proto');
  if (existsSync(file)) return file;
  if (dirname(directory) !== directory) return findProto(dirname(directory));
  throw new Error('events.proto was not found: keep this package out of your bundle');
}

interface Descriptor {
  readonly name: string;
  readonly field: readonly { name: string; type: string; typeName: string }[];
}

/**
 * Protobuf silently drops a field that it does not know, and an object where it expects bytes.
 * This refuses the first, and writes the second as JSON.
 */
function encodable(definition: PackageDefinition, type: string, message: object): object {
  const { field: fields } = definition[`${PROTO_PACKAGE}.${type}`]?.type as Descriptor;
  const given = Object.entries(message).filter(
    ([, value]) => value !== undefined && value !== null,
  );
  const members = given.map(([name, value]: [string, unknown]): [string, unknown] => {
    const field = fields.find((each) => each.name === name);
    if (!field) throw new TypeError(`${name}: is not a known field`);
    if (field.type === 'TYPE_MESSAGE' && Array.isArray(value)) {
      return [name, value.map((item: object) => encodable(definition, field.typeName, item))];
    }
    if (field.type === 'TYPE_BYTES' && !ArrayBuffer.isView(value)) {
      return [name, Buffer.from(JSON.stringify(value))];
    }
    return [name, value instanceof Date ? value.toISOString() : value];
  });
  return Object.fromEntries(members);
}

/** The proto with its own field names, and with answers in which no field is absent. */
export function loadDefinition(): PackageDefinition {
  const definition = loadSync(findProto(__dirname), { keepCase: true, defaults: true });
  for (const method of Object.values(definition[`${PROTO_PACKAGE}.Events`] as ServiceDefinition)) {
    const { requestSerialize, requestType } = method;
    const { name } = requestType.type as Descriptor;
    method.requestSerialize = (message): Buffer =>
      requestSerialize(encodable(definition, name, message));
  }
  return definition;
}
