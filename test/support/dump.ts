import type { SharedHookjet } from './shared';

type Queryable = Pick<SharedHookjet, 'query'>;

/** The tables that have a row in whose text any of `needles` appears, also as bytes. */
export async function tablesHolding(database: Queryable, ...needles: string[]): Promise<string[]> {
  const patterns = needles.flatMap((text) => [
    `%${text}%`,
    `%${Buffer.from(text).toString('hex')}%`,
  ]);
  const tables = await database.query(
    `select relname as tablename from pg_class
     where relnamespace = 'public'::regnamespace and relkind in ('r', 'p') and not relispartition`,
  );
  const searches = tables.map(
    ({ tablename }) =>
      `select '${tablename}' as name where exists (select from ${tablename} t where t::text like any($1))`,
  );
  const found = await database.query(`${searches.join(' union all ')} order by 1`, [patterns]);
  return found.map(({ name }) => name);
}
