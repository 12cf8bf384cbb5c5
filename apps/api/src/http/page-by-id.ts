import type { EntityManager, EntityName, FilterQuery, FindOptions } from '@mikro-orm/postgresql';
import { decodeCursor, type Page, type PageQuery, toPage } from './paging';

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
