import { catalogAsOpenApi, ProfileBook, type ResolvedDocument } from '@hookjet/profiles';
import { Failure } from '../failure';
import { block, comment, type JsonSchema, memberName, type NameOf, typeOf } from './schema-type';

interface Webhook {
  readonly post: {
    readonly description: string;
    readonly tags?: readonly string[];
    readonly deprecated?: boolean;
    readonly 'x-explicit'?: boolean;
    readonly requestBody: { content: { 'application/json': { schema: JsonSchema } } };
  };
}

interface Exported {
  readonly webhooks: Readonly<Record<string, Webhook>>;
  readonly components: { readonly schemas: Readonly<Record<string, JsonSchema>> };
}

const COMPONENTS = '#/components/schemas/';

const bodyOf = ({ post }: Webhook): JsonSchema =>
  post.requestBody.content['application/json'].schema;

/** The tags come last, since each takes the text after it. */
function commentOn({ post }: Webhook): string {
  const parts = [
    post.description,
    post['x-explicit'] && 'Only an endpoint that names this type gets it.',
    post.tags && `@group ${post.tags.join(', ')}`,
    post.deprecated && '@deprecated',
  ];
  return comment(parts.filter(Boolean).join(' '));
}

/** `invoice.paid` becomes `InvoicePaid`, with a number if that is taken. */
function namesFor(components: readonly string[]): NameOf {
  const taken = new Set(['Catalog', 'Webhook']);
  const names = new Map<string, string>();
  for (const component of components) {
    // The export writes "-", "/" and ":" as their codes.
    const words = component.split(/-(?:45|47|58)|[^A-Za-z0-9]/);
    const joined = words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('');
    const wanted = /^[A-Z]/.test(joined) ? joined : `_${joined}`;
    let name = wanted;
    for (let count = 2; taken.has(name); count++) name = wanted + count;
    taken.add(name);
    names.set(COMPONENTS + component, name);
  }
  return (reference) => names.get(reference) ?? 'unknown';
}

/** The export has every dialect of schema as 2020-12, and each body in the profile's envelope. */
function exportOf(name: string, document: ResolvedDocument): Exported {
  if (!document.event_types?.length) {
    throw new Failure(`The profile ${name} has no catalog: list its event_types first`);
  }
  const event_types = [...document.event_types, { name: document.test_event.type }];
  const whole = { ...document, extends: 'standard', event_types };
  const profile = new ProfileBook(new Map([[name, whole]])).get(name);
  if (!profile) throw new Failure(`The profile ${name} cannot be read`);
  return catalogAsOpenApi(profile) as unknown as Exported;
}

/** A TypeScript module with `Catalog` for a producer, and `Webhook` for a receiver. */
export function catalogTypes(name: string, document: ResolvedDocument): string {
  const { webhooks, components } = exportOf(name, document);
  const nameOf = namesFor(Object.keys(components.schemas));
  const schemas = new Map(document.event_types?.map((type) => [type.name, type.schema]));

  const catalog: string[] = [];
  const bodies = Object.entries(webhooks).map(([type, webhook]) => {
    // A body refers to nothing but its data.
    let data = 'object';
    const body = typeOf(bodyOf(webhook), (reference) => (data = nameOf(reference)));
    // Unlike an open record, `object` also takes a value of an interface type.
    const entry = `${memberName(type)}: ${schemas.get(type) ? data : 'object'};`;
    if (schemas.has(type)) catalog.push(commentOn(webhook) + entry);
    return `| ${body}`.replaceAll('\n', '\n  ').replace(/^/gm, '  ');
  });

  return [
    `// Written by \`hookjet profiles types ${name}\`. Do not edit.`,
    `${comment('The data of each event type.')}export interface Catalog ${block(catalog)}`,
    `${comment('A body that a receiver gets.')}export type Webhook =\n${bodies.join('\n')};`,
    ...Object.entries(components.schemas).map(
      ([component, schema]) =>
        `export type ${nameOf(COMPONENTS + component)} = ${typeOf(schema, nameOf)};`,
    ),
  ].join('\n\n');
}
