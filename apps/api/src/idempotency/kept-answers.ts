import { randomUUID } from 'node:crypto';
import { isObject } from '@hookjet/payload';
import type { WorkspaceUid } from '@hookjet/records';
import { Keyring, SecretUnreadable } from '@hookjet/secrets';
import { Settings } from '@hookjet/settings';
import { Database } from '@hookjet/storage';
import type { TransactionEventArgs } from '@mikro-orm/postgresql';
import { Injectable } from '@nestjs/common';
import { Problem } from '../http';

/** A request that is being carried out renews its claim; one whose process died does not. */
export const CLAIM_MS = 6000;

export interface KeyedRequest {
  /** Of the caller and their key. */
  readonly keyHash: string;
  readonly digest: string;
  /** The answer goes when this workspace does. */
  readonly workspaceUid: WorkspaceUid | undefined;
}

export interface Answer {
  /** A route that takes `dry_run` has two. */
  readonly status?: number;
  readonly body?: unknown;
  readonly etag?: string;
}

/** The right to carry a request out. */
export interface Claim extends KeyedRequest {
  readonly claimant: string;
}

/** The first request under a key. With no answer and no claim, its answer is lost. */
export interface Earlier {
  /** Absent if it was erased, or sealed with a secrets key that is gone. */
  readonly digest?: string;
  readonly answer?: Answer;
  readonly isClaimed: boolean;
}

const CLAIMED_UNTIL = `clock_timestamp() + interval '${CLAIM_MS} milliseconds'`;
const MINE = 'key_hash = $1 and claimant = $2';

/** A key is free when it has expired, or its claimant has died without changing anything. */
const TAKE = `
  insert into kept_answers as old (key_hash, claimant, sealed, workspace_uid, claimed_until, expires_at)
  values ($1, $2, $3, (select uid from workspaces where uid = $4 for key share), ${CLAIMED_UNTIL},
    now() + $5 * interval '1 millisecond')
  on conflict (key_hash) do update
  set (claimant, sealed, workspace_uid, claimed_until, expires_at, has_changed, event_id) = (
    excluded.claimant, excluded.sealed, excluded.workspace_uid, excluded.claimed_until,
    excluded.expires_at, false, null)
  where old.claimed_until < now() and (old.expires_at < now() or not old.has_changed)`;

/** The answer to a test has the receiver's reply, which goes if that test's event is erased. */
const quotedEvent = ({ body }: Answer): unknown =>
  isObject(body) && body.response_excerpt ? body.event_id : null;

/** The table behind `Idempotency-Key`. Requests and answers contain secrets, so both are sealed. */
@Injectable()
export class KeptAnswers {
  constructor(
    private readonly settings: Settings,
    private readonly database: Database,
    private readonly keyring: Keyring,
  ) {}

  async take(request: KeyedRequest): Promise<Claim | undefined> {
    const claim = { ...request, claimant: randomUUID() };
    const values = [this.seal(claim), claim.workspaceUid, this.settings.idempotencyWindow];
    return (await this.run(TAKE, claim, values)) ? claim : undefined;
  }

  async find({ keyHash }: KeyedRequest): Promise<Earlier | undefined> {
    const { rows } = await this.database.pool.query<{ sealed: string; claimed: boolean }>(
      `select sealed, claimed_until >= now() as claimed from kept_answers
       where key_hash = $1 and (has_changed or claimed_until >= now())`,
      [keyHash],
    );
    const [row] = rows;
    return row && { ...this.open(row.sealed, keyHash), isClaimed: row.claimed };
  }

  async renew(claim: Claim): Promise<void> {
    await this.run(`update kept_answers set claimed_until = ${CLAIMED_UNTIL} where ${MINE}`, claim);
  }

  /** Commits with the request's own change, so that no crash can let a repeat make it again. */
  async markChanged(claim: Claim, { em, transaction }: TransactionEventArgs): Promise<void> {
    const marked = (await em
      .getConnection()
      .execute(
        'update kept_answers set has_changed = true where key_hash = ? and claimant = ? returning 1',
        [claim.keyHash, claim.claimant],
        'all',
        transaction,
      )) as object[];
    if (marked.length > 0) return;
    const detail = 'The request took so long that a repeat of it has taken its place';
    throw new Problem(409, 'IDEMPOTENCY_KEY_IN_USE', detail);
  }

  async keep(claim: Claim, answer: Answer): Promise<void> {
    await this.run(
      `update kept_answers set sealed = $3, event_id = $4, has_changed = true, claimed_until = now()
       where ${MINE}`,
      claim,
      [this.seal(claim, answer), quotedEvent(answer)],
    );
  }

  /** A request that failed and changed nothing leaves its key free. */
  async letGo(claim: Claim): Promise<void> {
    await this.run(`update kept_answers set claimed_until = '-infinity' where ${MINE}`, claim);
  }

  private async run(sql: string, claim: Claim, values: unknown[] = []): Promise<boolean> {
    const { rowCount } = await this.database.pool.query(sql, [
      claim.keyHash,
      claim.claimant,
      ...values,
    ]);
    return rowCount === 1;
  }

  private seal({ keyHash, digest }: Claim, answer?: Answer): string {
    return this.keyring.seal(JSON.stringify({ digest, answer }), `answer ${keyHash}`);
  }

  private open(sealed: string, keyHash: string): Omit<Earlier, 'isClaimed'> {
    try {
      return JSON.parse(this.keyring.open(sealed, `answer ${keyHash}`)) as Earlier;
    } catch (error) {
      if (error instanceof SecretUnreadable) return {};
      throw error;
    }
  }
}
