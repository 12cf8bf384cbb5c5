import { type EntityManager, IsolationLevel, type Knex } from '@mikro-orm/postgresql';
import type { ClientBase } from 'pg';

/** One open transaction, for entities and for raw, batched SQL. Neither may outlive it. */
export interface Transaction {
  readonly em: EntityManager;
  readonly client: ClientBase;
}

export interface TransactionOptions {
  /** Postgres ends it after this long without a statement, which frees a frozen process's locks. */
  readonly maxIdleMs?: number;
  /** It only reads, and sees everything as it was at its first query. */
  readonly isSnapshot?: boolean;
}

const MAX_IDLE_MS = 15_000;

/** The one place where a transaction is opened. `em` is flushed before the commit. */
export async function runTransaction<Result>(
  em: EntityManager,
  work: (transaction: Transaction) => Promise<Result>,
  { maxIdleMs = MAX_IDLE_MS, isSnapshot }: TransactionOptions = {},
): Promise<Result> {
  // Our locking relies on this level, whatever the server's default.
  const { READ_COMMITTED, REPEATABLE_READ } = IsolationLevel;
  await em.begin({ isolationLevel: isSnapshot ? REPEATABLE_READ : READ_COMMITTED });
  try {
    const context = em.getTransactionContext<Knex.Transaction>()?.client as Knex.Client;
    const client = (await context.acquireConnection()) as ClientBase;
    await client.query(`set local idle_in_transaction_session_timeout = ${maxIdleMs}`);
    const result = await work({ em, client });
    await em.commit();
    return result;
  } catch (error) {
    // This fails if the connection is lost, and then Postgres rolls back by itself.
    await em.rollback().catch(() => undefined);
    throw error;
  }
}
