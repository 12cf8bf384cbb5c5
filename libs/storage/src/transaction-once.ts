import type { Settings } from '@hookjet/settings';
import { MikroORM } from '@mikro-orm/postgresql';
import type { ClientBase } from 'pg';
import { clientFor, ormOptions } from './connection';
import { runTransaction, type TransactionOptions } from './transaction';

/** For a command, which has no standing pool, and may take as long as it needs. */
export async function transactionOnce<Result>(
  settings: Pick<Settings, 'databaseUrl'>,
  work: (client: ClientBase) => Promise<Result>,
  { isSnapshot }: Pick<TransactionOptions, 'isSnapshot'> = {},
): Promise<Result> {
  const orm = MikroORM.initSync(ormOptions(clientFor(settings), 1));
  try {
    return await runTransaction(
      orm.em.fork(),
      ({ client }) => client.query('set local statement_timeout = 0').then(() => work(client)),
      { maxIdleMs: 0, isSnapshot },
    );
  } finally {
    await orm.close();
  }
}
