import type { Settings } from '@hookjet/settings';
import { type Migration, MigrationRunner } from '@mikro-orm/migrations';
import { MikroORM } from '@mikro-orm/postgresql';
import { clientFor, ormOptions } from './connection';
import { MIGRATIONS_TABLE, migrationsList, type Step } from './migrations';
import { runTransaction, type Transaction } from './transaction';

/** The key is not the first release's, which a pooler's sessions may hold for good. */
const TAKE_TURN = `select pg_advisory_xact_lock(hashtext('hookjet migration'))`;

/** `if not exists` would look only in the first schema of the search path. */
const ENSURE_TABLE = `
  do $$ begin
    if to_regclass('${MIGRATIONS_TABLE}') is null then
      create table ${MIGRATIONS_TABLE} (
        id serial primary key, name varchar(255), executed_at timestamptz default current_timestamp);
    end if;
  end $$`;

function nextTogether(pending: Step[]): Step[] {
  const long = pending.findIndex(({ isLong }) => isLong);
  return long < 0 ? pending : pending.slice(0, Math.max(1, long));
}

/** MikroORM's own `Migrator` does part of this outside the transaction, and so outside the lock. */
async function applyNext({ em }: Transaction): Promise<{ names: string[]; isLast: boolean }> {
  await em.execute(TAKE_TURN);
  await em.execute(ENSURE_TABLE);
  const done = await em.execute<{ name: string }[]>(`select name from ${MIGRATIONS_TABLE}`);
  const pending = migrationsList.filter(({ name }) => !done.some((row) => row.name === name));

  // Turning foreign keys off takes a superuser.
  const options = { transactional: true, disableForeignKeys: false };
  const runner = new MigrationRunner(em.getDriver(), options, em.config);
  runner.setMasterMigration(em.getTransactionContext());
  const steps = nextTogether(pending);
  for (const { name, class: Change } of steps) {
    await runner.run(new Change(em.getDriver(), em.config) as Migration, 'up');
    await em.execute(`insert into ${MIGRATIONS_TABLE} (name) values (?)`, [name]);
  }
  return { names: steps.map(({ name }) => name), isLast: steps.length === pending.length };
}

/**
 * Safe to run twice, or at once: runs take turns, and one that is cut short goes on where it stopped.
 * It leaves nothing in a pooler's sessions. `finish` runs in the last transaction, so that no app
 * sees the schema without its work. Resolves to the migrations that it applied.
 */
export async function migrateDatabase(
  settings: Pick<Settings, 'databaseUrl'>,
  finish?: (transaction: Transaction) => Promise<void>,
): Promise<string[]> {
  const orm = MikroORM.initSync(ormOptions(clientFor(settings), 1));
  try {
    const applied: string[] = [];
    const work = async (transaction: Transaction): Promise<boolean> => {
      const { names, isLast } = await applyNext(transaction);
      applied.push(...names);
      if (isLast) await finish?.(transaction);
      return isLast;
    };
    while (!(await runTransaction(orm.em.fork(), work, { maxIdleMs: 60_000 })));
    return applied;
  } finally {
    await orm.close();
  }
}
