import type { Settings } from '@hookjet/settings';
import { Migrator } from '@mikro-orm/migrations';
import { MikroORM } from '@mikro-orm/postgresql';
import { connectionOptions, openPool, ormOptions } from './connection';
import { MIGRATIONS_TABLE, migrationsList } from './migrations';

/** Safe to run twice, or at once: runs take turns. Resolves to the migrations that it applied. */
export async function migrateDatabase(settings: Pick<Settings, 'databaseUrl'>): Promise<string[]> {
  const connection = connectionOptions(settings);
  const turn = openPool({ ...connection, max: 1, idleTimeoutMillis: 0 });
  const orm = MikroORM.initSync({
    ...ormOptions(connection, 2),
    extensions: [Migrator],
    migrations: {
      migrationsList,
      tableName: MIGRATIONS_TABLE,
      snapshot: false,
      silent: true,
      // Turning them off takes a superuser.
      disableForeignKeys: false,
    },
  });
  try {
    // Held until the connection ends.
    await turn.query(`select pg_advisory_lock(hashtext('hookjet migrate'))`);
    const applied = await orm.migrator.up();
    return applied.map(({ name }) => name);
  } finally {
    await orm.close();
    await turn.end();
  }
}
