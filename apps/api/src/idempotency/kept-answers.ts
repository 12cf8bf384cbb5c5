import { randomUUID } from 'node:crypto';
import type { WorkspaceUid } from '@hookjet/records';
import { Keyring, SecretUnreadable } from '@hookjet/secrets';
import { Settings } from '@hookjet/settings';
import { Database } from '@hookjet/storage';
import type { TransactionEventArgs } from '@mikro-orm/postgresql';
import { Injectable } from '@nestjs/common';
import { Problem } from '../http';

/** A request that is being carried out renews its hold; one whose process died does not. */
export const HOLD_MS = 6000;

export interface KeyedRequest {
  /** Of the caller and their key. */
  readonly keyHash: string;
  readonly digest: string;
  /** The answer goes when this workspace does. */
  readonly workspaceUid: WorkspaceUid | undefined;
}

export interface Answer {
  readonly body?: unknown;
  readonly etag?: string;
}

/** The right to carry a request out. */
export interface Hold extends KeyedRequest {
  readonly holder: string;
}

/** The first request under a key. With no answer and no hold, its answer is lost. */
export interface Earlier {
  /** Absent if it was sealed with a secrets key that is gone. */
  readonly digest?: string;
  readonly answer?: Answer;
  readonly isHeld: boolean;
}

const HELD_UNTIL = `clock_timestamp() + interval '${HOLD_MS} milliseconds'`;
const MINE = 'key_hash = $1 and holder = $2';

/** A key is free when it has expired, or its holder has died without changing anything. */
const TAKE = `
  insert into kept_answers as old (key_hash, holder, sealed, workspace_uid, held_until, expires_at)
  values ($1, $2, $3, (select uid from workspaces where uid = $4 for key share), ${HELD_UNTIL},
    now() + $5 * interval '1 millisecond')
  on conflict (key_hash) do update
  set (holder, sealed, workspace_uid, held_until, expires_at, has_changed) = (excluded.holder,
    excluded.sealed, excluded.workspace_uid, excluded.held_until, excluded.expires_at, false)
  where old.held_until < now() and (old.expires_at < now() or not old.has_changed)`;

/** The table behind `Idempotency-Key`. Requests and answers hold secrets, so both are sealed. */
@Injectable()
export class KeptAnswers {
  constructor(
    private readonly settings: Settings,
    private readonly database: Database,
    private readonly keyring: Keyring,
  ) {}

  async take(request: KeyedRequest): Promise<Hold | undefined> {
    const hold = { ...request, holder: randomUUID() };
    const values = [this.seal(hold), hold.workspaceUid, this.settings.idempotencyWindow];
    return (await this.run(TAKE, hold, values)) ? hold : undefined;
  }

  async find({ keyHash }: KeyedRequest): Promise<Earlier | undefined> {
    const { rows } = await this.database.pool.query<{ sealed: string; held: boolean }>(
      `select sealed, held_until >= now() as held from kept_answers
       where key_hash = $1 and (has_changed or held_until >= now())`,
      [keyHash],
    );
    const [row] = rows;
    return row && { ...this.open(row.sealed, keyHash), isHeld: row.held };
  }

  async renew(hold: Hold): Promise<void> {
    await this.run(`update kept_answers set held_until = ${HELD_UNTIL} where ${MINE}`, hold);
  }

  /** Commits with the request's own change, so that no crash can let a repeat make it again. */
  async markChanged(hold: Hold, { em, transaction }: TransactionEventArgs): Promise<void> {
    const marked = (await em
      .getConnection()
      .execute(
        'update kept_answers set has_changed = true where key_hash = ? and holder = ? returning 1',
        [hold.keyHash, hold.holder],
        'all',
        transaction,
      )) as object[];
    if (marked.length > 0) return;
    const detail = 'The request took so long that a repeat of it has taken its place';
    throw new Problem(409, 'IDEMPOTENCY_KEY_IN_USE', detail);
  }

  async keep(hold: Hold, answer: Answer): Promise<void> {
    await this.run(
      `update kept_answers set sealed = $3, has_changed = true, held_until = now() where ${MINE}`,
      hold,
      [this.seal(hold, answer)],
    );
  }

  /** A request that failed and changed nothing leaves its key free. */
  async letGo(hold: Hold): Promise<void> {
    await this.run(`update kept_answers set held_until = '-infinity' where ${MINE}`, hold);
  }

  private async run(sql: string, hold: Hold, values: unknown[] = []): Promise<boolean> {
    const { rowCount } = await this.database.pool.query(sql, [
      hold.keyHash,
      hold.holder,
      ...values,
    ]);
    return rowCount === 1;
  }

  private seal({ keyHash, digest }: Hold, answer?: Answer): string {
    return this.keyring.seal(JSON.stringify({ digest, answer }), `answer ${keyHash}`);
  }

  private open(sealed: string, keyHash: string): Omit<Earlier, 'isHeld'> {
    try {
      return JSON.parse(this.keyring.open(sealed, `answer ${keyHash}`)) as Earlier;
    } catch (error) {
      if (error instanceof SecretUnreadable) return {};
      throw error;
    }
  }
}
