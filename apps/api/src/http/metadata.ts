import { raw } from '@mikro-orm/postgresql';
import { applyDecorators } from '@nestjs/common';
import { Field, type FieldOptions, isObject } from './fields';
import { Problem } from './problem';

/** The caller's own strings, by name. */
export type MetadataMap = Record<string, string>;

const MAX_NAMES = 50;
const MAX_VALUE = 500;
/** A name must fit between the brackets of a filter, and before the `=` of a command's option. */
const NAME = /^[^\p{Cc}[\]=]{1,64}$/u;

const SCHEMA = {
  type: 'object',
  maxProperties: MAX_NAMES,
  additionalProperties: { type: 'string', maxLength: MAX_VALUE },
};

function checkMember([name, value]: [string, unknown]): string | undefined {
  const quoted = JSON.stringify(name.slice(0, 80));
  if (!NAME.test(name))
    return `has the name ${quoted}; a name has 1 to 64 characters, without [ ] = or control characters`;
  if (typeof value !== 'string') return `must have a string for ${quoted}`;
  if ([...value].length > MAX_VALUE)
    return `must have at most ${MAX_VALUE} characters for ${quoted}`;
  return undefined;
}

function checkMetadata(value: unknown): string | undefined {
  if (!isObject(value)) return 'must be an object whose values are strings';
  const members = Object.entries(value);
  if (members.length > MAX_NAMES) return `must have at most ${MAX_NAMES} names`;
  return members.map(checkMember).find((fault) => fault !== undefined);
}

/** In a body. Null stands for none. */
export const Metadata = (options: FieldOptions = {}): PropertyDecorator =>
  Field(SCHEMA, checkMetadata, {
    optional: true,
    nullable: true,
    description: 'Your own strings, by name. It is replaced whole',
    ...options,
  });

const FILTER = 'hookjet:metadata-filter';

/** For a query's `metadata`, which a request gives as `metadata[name]=value`. */
export function MetadataFilter(): PropertyDecorator {
  const marked: PropertyDecorator = ({ constructor: type }) =>
    Reflect.defineMetadata(FILTER, true, type);
  const check = (value: unknown): string | undefined =>
    isObject(value) ? checkMetadata(value) : 'must be given as metadata[name]=value';
  const field = Field({ ...SCHEMA, style: 'deepObject', explode: true }, check, {
    optional: true,
    description: 'Only those with all of these, each given as `metadata[name]=value`',
  });
  return applyDecorators(field, marked);
}

/** Gathers the parameters of a `MetadataFilter`, if `type` has one. */
export function withMetadataGathered(
  type: object,
  query: Record<string, unknown>,
): Record<string, unknown> {
  if (!Reflect.hasMetadata(FILTER, type)) return query;
  const members: [string, unknown][] = [];
  const others = Object.entries(query).filter(([parameter, value]) => {
    const [, name] = /^metadata\[(.*)\]$/s.exec(parameter) ?? [];
    if (name === undefined) return true;
    if (Array.isArray(value)) throw Problem.field(parameter, 'appears more than once');
    members.push([name, value]);
    return false;
  });
  if (members.length === 0) return query;
  return { metadata: Object.fromEntries(members), ...Object.fromEntries(others) };
}

/** A condition for MikroORM. In SQL, it is `metadata @> ?::jsonb`, which an index answers. */
export function havingMetadata(wanted: MetadataMap | undefined): object {
  if (!wanted) return {};
  return { [raw((alias) => `${alias}.metadata @> ?::jsonb`, [JSON.stringify(wanted)])]: [] };
}
