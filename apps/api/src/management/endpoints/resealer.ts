import { openSecrets } from '@hookjet/directory';
import { Keyring, SecretUnreadable } from '@hookjet/secrets';
import { Database, type Endpoint } from '@hookjet/storage';
import { Log } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import { requireKeyring } from '../../access';
import { Text, Whole } from '../../http';
import { secretColumns } from './sealing';

export class Resealing {
  @Text({ description: 'Of the key that this process encrypts with' }) key_id!: string;
  @Whole() resealed!: number;
  @Whole({ description: 'Sealed with a key that this process lacks' }) unreadable!: number;
  @Whole({ description: 'Readable, but still under another key: call again' }) remaining!: number;
}

type Sealed = Pick<Endpoint, 'uid' | 'secrets'>;

const BATCH = 500;
/** Ends a call before a proxy would. */
const TIME_LIMIT_MS = 20_000;
/** A sealed value is `<format>.<key id>.<box>`. */
const UNDER_ANOTHER_KEY = `split_part(secrets, '.', 2) <> $1`;

/** No revision changes: a process that has cached the old value still holds the old key. */
@Injectable()
export class Resealer {
  constructor(
    private readonly database: Database,
    private readonly keyring: Keyring,
    private readonly log: Log,
  ) {}

  async reseal(): Promise<Resealing> {
    requireKeyring(this.keyring);
    const keyId = this.keyring.currentKeyId ?? '';
    const deadline = Date.now() + TIME_LIMIT_MS;
    let resealed = 0;
    let unreadable = 0;
    for (let after: number | undefined = 0; after !== undefined && Date.now() < deadline;) {
      const batch = await this.batchAfter(after, keyId);
      const fresh = batch.flatMap((row) => this.sealAgain(row));
      unreadable += batch.length - fresh.length;
      resealed += await this.swap(fresh);
      after = batch.at(-1)?.uid;
    }
    const { rows } = await this.database.pool.query<{ count: number }>(
      `select count(*)::int from endpoints where ${UNDER_ANOTHER_KEY}`,
      [keyId],
    );
    const remaining = Math.max(0, (rows[0]?.count ?? 0) - unreadable);
    const outcome = { key_id: keyId, resealed, unreadable, remaining };
    this.log[unreadable > 0 ? 'warn' : 'info'](outcome, 'Secrets were resealed');
    return outcome;
  }

  private async batchAfter(uid: number, keyId: string): Promise<Sealed[]> {
    const { rows } = await this.database.pool.query<Sealed>(
      `select e.uid::float8, secrets from endpoints e
       where e.uid > $2 and ${UNDER_ANOTHER_KEY} order by e.uid limit ${BATCH}`,
      [keyId, uid],
    );
    return rows;
  }

  private sealAgain(row: Sealed): (Sealed & { fresh: string })[] {
    try {
      const opened = openSecrets(this.keyring, row);
      return [{ ...row, fresh: secretColumns(this.keyring, row.uid, opened).secrets }];
    } catch (error) {
      if (error instanceof SecretUnreadable) return [];
      throw error;
    }
  }

  /** A row that was changed meanwhile, as by a rotation, is left as it now is. */
  private async swap(rows: (Sealed & { fresh: string })[]): Promise<number> {
    const { rowCount } = await this.database.pool.query(
      `update endpoints e set secrets = r.fresh
       from json_to_recordset($1) as r (uid bigint, secrets text, fresh text)
       where e.uid = r.uid and e.secrets = r.secrets`,
      [JSON.stringify(rows)],
    );
    return rowCount ?? 0;
  }
}
