import type { EntityManager, EntityName, FilterQuery, FindOptions } from '@mikro-orm/postgresql';
import { applyDecorators, type Type } from '@nestjs/common';
import { ApiExtraModels, ApiOkResponse, getSchemaPath } from '@nestjs/swagger';
import { Text, Whole } from './fields';
import { Problem } from './problem';

export class PageQuery {
  @Whole({ min: 1, max: 250, inQuery: true, optional: true })
  limit: number = 50;

  @Text({ max: 2048, optional: true, description: 'The `next_cursor` of the previous page' })
  cursor?: string;
}

export interface Page<Item> {
  data: Item[];
  next_cursor: string | null;
}

type CursorPart = string | number;
type Shape = readonly ('string' | 'number')[];
type PartsOf<Kinds extends Shape> = {
  [Index in keyof Kinds]: Kinds[Index] extends 'number' ? number : string;
};

export function encodeCursor(parts: readonly CursorPart[]): string {
  return Buffer.from(JSON.stringify(parts)).toString('base64url');
}

export const badCursor = (): Problem =>
  Problem.field('cursor', 'is not a cursor that this list gave out', 'INVALID_CURSOR');

/** `decodeCursor(text, ['number', 'string'])` gives a pair of those types, or undefined for no text. */
export function decodeCursor<const Kinds extends Shape>(
  cursor: string | undefined,
  kinds: Kinds,
): PartsOf<Kinds> | undefined {
  if (!cursor) return undefined;
  let parts: unknown;
  try {
    parts = JSON.parse(Buffer.from(cursor, 'base64url').toString());
  } catch {
    throw badCursor();
  }
  const fits = (part: unknown, index: number): boolean =>
    kinds[index] === 'number'
      ? Number.isSafeInteger(part)
      : typeof part === 'string' && !part.includes('\0');
  if (!Array.isArray(parts) || parts.length !== kinds.length || !parts.every(fits))
    throw badCursor();
  return parts as PartsOf<Kinds>;
}

/** `rows` were fetched with `limit + 1`: the extra one only shows that there is a next page. */
export function toPage<Row>(
  rows: readonly Row[],
  limit: number,
  keyOf: (row: Row) => CursorPart[],
): Page<Row> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return {
    data: rows.slice(0, limit),
    next_cursor: last === undefined ? null : encodeCursor(keyOf(last)),
  };
}

/** A page of a short list that is held in memory. */
export function pageOfNames(names: readonly string[], { cursor, limit }: PageQuery): Page<string> {
  const [after] = decodeCursor(cursor, ['string']) ?? [];
  if (after !== undefined && !names.includes(after)) throw badCursor();
  const rest = after === undefined ? names : names.slice(names.indexOf(after) + 1);
  return toPage(rest, limit, (name) => [name]);
}

export function mapPage<Row, Item>(page: Page<Row>, view: (row: Row) => Item): Page<Item> {
  return { ...page, data: page.data.map(view) };
}

/** Documents a route that answers a page of `item`: a class, or the name of a schema. */
export function ApiPage(item: Type | string): MethodDecorator {
  return applyDecorators(
    ApiExtraModels(...(typeof item === 'string' ? [] : [item])),
    ApiOkResponse({
      description: 'One page',
      schema: {
        type: 'object',
        required: ['data', 'next_cursor'],
        properties: {
          data: { type: 'array', items: { $ref: getSchemaPath(item) } },
          next_cursor: { type: 'string', nullable: true },
        },
      },
    }),
  );
}

/** A page of entities in the order of their text ids. */
export async function pageById<Row extends { id: string }>(
  em: EntityManager,
  entity: EntityName<Row>,
  where: Partial<Row>,
  { cursor, limit }: PageQuery,
): Promise<Page<Row>> {
  const [after] = decodeCursor(cursor, ['string']) ?? [''];
  const options = { orderBy: { id: 'asc' }, limit: limit + 1 } as FindOptions<Row>;
  const rows = await em.find(entity, { ...where, id: { $gt: after } } as FilterQuery<Row>, options);
  return toPage<Row>(rows, limit, (row) => [row.id]);
}
