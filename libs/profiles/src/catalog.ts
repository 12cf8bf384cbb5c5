import { isDeepStrictEqual } from 'node:util';
import { firstStampAt } from '@hookjet/records';
import { DATA, SPREAD } from './envelope';
import { messageIdFor } from './ids';
import { isObject } from './json';
import type { EventType, Profile } from './profile';
import { Bundler } from './schema/bundle';
import { fillTemplate } from './template';

const COMPONENTS = '#/components/schemas/';
const EXAMPLE_TIME = Date.UTC(2026, 0, 15, 9, 30);

/** A whole body around `data`, rendered by the same envelope as a real one. */
function bodyAround(profile: Profile, type: string, data: object): unknown {
  const id = `${profile.eventIds.prefix}example`;
  const values = {
    event: { id, type, occurredAt: EXAMPLE_TIME, acceptance: firstStampAt(EXAMPLE_TIME) },
    workspace: { id: 'acme', name: 'Acme', externalId: null },
    messageId: messageIdFor(profile, id, null),
  };
  const envelope = profile.envelope[profile.endpoints.defaultScope];
  const members = JSON.stringify(data).slice(1, -1);
  return JSON.parse(envelope.before(values, members !== '') + members + envelope.after(values));
}

/** The types of the placeholders that are not always strings. */
const PLACEHOLDER_SCHEMAS = new Map<unknown, object>([
  ['{occurred_at}', { type: 'string', format: 'date-time' }],
  ['{accepted_at}', { type: 'string', format: 'date-time' }],
  ['{occurred_at_unix}', { type: 'integer' }],
  ['{reference}', { type: ['string', 'null'] }],
  ['{workspace_external_id}', { type: ['string', 'number'] }],
  ['{null}', { type: 'null' }],
]);

function schemaOf(layout: unknown, type: string, data: object): object {
  if (layout === DATA) return data;
  if (layout === '{type}') return { type: 'string', const: type };
  if (Array.isArray(layout)) return { type: 'array' };
  if (!isObject(layout)) return PLACEHOLDER_SCHEMAS.get(layout) ?? { type: typeof layout };
  const members = Object.entries(layout).filter(
    ([name, value]) => value !== null && name !== SPREAD,
  );
  const own = {
    type: 'object',
    required: members.map(([name]) => name),
    properties: Object.fromEntries(
      members.map(([name, value]) => [name, schemaOf(value, type, data)]),
    ),
  };
  return layout[SPREAD] ? { allOf: [own, data] } : own;
}

/** A `workspace_envelope` can give the two scopes of endpoint differently shaped bodies. */
function bodySchema({ envelope }: Profile, type: string, data: object): object {
  const user = schemaOf(envelope.user.layout, type, data);
  const workspace = schemaOf(envelope.workspace.layout, type, data);
  if (isDeepStrictEqual(user, workspace)) return user;
  return {
    anyOf: [
      { title: 'To a workspace endpoint', ...workspace },
      { title: 'To a user endpoint', ...user },
    ],
  };
}

function operation(profile: Profile, type: EventType, dataPointer: string): object {
  const { example } = type.written;
  return {
    operationId: type.name,
    description: type.description,
    ...(type.group !== null && { tags: [type.group] }),
    ...(type.deprecated && { deprecated: true }),
    ...(type.explicit && { 'x-explicit': true }),
    parameters: profile.headers
      .filter(([name]) => name.toLowerCase() !== 'content-type')
      .map(([name, value]) => ({
        name,
        in: 'header',
        required: true,
        description: fillTemplate(value, (placeholder) => `{${placeholder}}`),
        schema: { type: 'string' },
      })),
    requestBody: {
      required: true,
      content: {
        'application/json': {
          schema: bodySchema(profile, type.name, { $ref: dataPointer }),
          ...(example && { example: bodyAround(profile, type.name, example) }),
        },
      },
    },
    responses: { '2XX': { description: 'The event was received.' } },
  };
}

/** The profile's event types as the `webhooks` of an OpenAPI 3.1 document. */
export function catalogAsOpenApi(profile: Profile): Record<string, unknown> {
  const types = [...(profile.eventTypes?.values() ?? [])].map((type) => {
    // A component's name may have no ":" or "/", and "-" is the escape.
    const component = type.name.replace(/[:/-]/g, (character) => `-${character.charCodeAt(0)}`);
    return { type, component, pointer: COMPONENTS + component };
  });
  const bundler = new Bundler(
    COMPONENTS,
    types.map(({ component }) => component),
  );
  const written = new Set<unknown>();
  const schemas = types.flatMap(({ type, component }): [string, unknown][] => {
    if (!type.written.schema) return [[component, { type: 'object' }]];
    // A receiver also sees additions and a flat envelope's members, so the top level is left open.
    const { schema, entries } = bundler.bundle(type.written.schema, true, written);
    return [[component, schema], ...entries];
  });
  const groups = new Set(types.flatMap(({ type }) => type.group ?? []));
  return {
    openapi: '3.1.0',
    info: { title: `Webhooks (${profile.name})`, description: profile.description, version: '1' },
    ...(groups.size > 0 && { tags: [...groups].map((name) => ({ name })) }),
    webhooks: Object.fromEntries(
      types.map(({ type, pointer }) => [type.name, { post: operation(profile, type, pointer) }]),
    ),
    components: { schemas: Object.fromEntries(schemas) },
  };
}

/** So that the types of one profile share the copies of their definitions. */
const bundlers = new WeakMap<Profile, Bundler>();

/** A type's schema as it was written or, if it uses the profile's `definitions`, with those inside. */
export function standaloneSchema(
  profile: Profile,
  name: string,
): { schema: object | null; size: number } {
  const written = profile.eventTypes?.get(name)?.written.schema;
  if (!written) return { schema: null, size: 0 };
  const bundler = bundlers.get(profile) ?? new Bundler('#/$defs/');
  bundlers.set(profile, bundler);
  const { schema, entries, usesDefinitions, size } = bundler.bundle(written, false);
  if (!usesDefinitions) return { schema: written.keywords, size };
  return { schema: { ...schema, $defs: Object.fromEntries(entries) }, size };
}
