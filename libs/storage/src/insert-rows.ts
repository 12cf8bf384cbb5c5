import type { EntityManager, EntityName } from '@mikro-orm/postgresql';

const ROWS_AN_INSERT = 250;

/** Past the unit of work, which is slow for thousands of rows. */
export async function insertRows<Row extends object>(
  em: EntityManager,
  entity: EntityName<Row>,
  rows: Row[],
): Promise<void> {
  for (let start = 0; start < rows.length; start += ROWS_AN_INSERT) {
    await em.insertMany(
      entity,
      rows.slice(start, start + ROWS_AN_INSERT).map((row) => ({ ...row })),
    );
  }
}
