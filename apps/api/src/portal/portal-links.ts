import { randomBytes } from 'node:crypto';
import type { WorkspaceUid } from '@hookjet/records';
import { hashToken } from '@hookjet/secrets';
import { Database } from '@hookjet/storage';
import { Injectable } from '@nestjs/common';
import { Authenticator, type TokenKind } from '../access';
import { Problem } from '../http';

export interface PortalLink {
  readonly workspaceUid: WorkspaceUid;
  readonly userId: string;
  readonly readOnly: boolean;
  readonly expiresAt: Date;
}

const TOKEN_BYTES = 32;

/** Each new link clears away some that ran out over a day ago, so the table needs no chore. */
const INSERT_LINK = `
  with swept as (
    delete from portal_links where token_hash in (
      select token_hash from portal_links where expires_at < now() - interval '1 day'
      limit 100 for update skip locked
    )
  )
  insert into portal_links (token_hash, workspace_uid, user_id, expires_at, read_only, operator_key_id)
  select $1, workspace_uid, id, $4, $5, $6 from users
  where workspace_uid = $2 and id = $3 and active for key share`;

/** Short-lived tokens that act as one user. Only their hashes are stored. */
@Injectable()
export class PortalLinks implements TokenKind {
  readonly prefix = 'hjl_';

  constructor(
    private readonly database: Database,
    authenticator: Authenticator,
  ) {
    authenticator.addTokenKind(this);
  }

  /** Gives the token. The link ends when the named key that asked for it is deleted. */
  async issue(
    { workspaceUid, userId, readOnly, expiresAt }: PortalLink,
    operatorKeyId: string | undefined,
  ): Promise<string> {
    const token = this.prefix + randomBytes(TOKEN_BYTES).toString('base64url');
    const values = [hashToken(token), workspaceUid, userId, expiresAt, readOnly, operatorKeyId];
    const { rowCount } = await this.database.pool.query(INSERT_LINK, values);
    if (rowCount === 0) {
      throw Problem.field('user_id', 'is not an active user of this workspace', 'USER_UNKNOWN');
    }
    return token;
  }

  async resolve(token: string): Promise<PortalLink | undefined> {
    const { rows } = await this.database.pool.query<{
      workspace_uid: string;
      user_id: string;
      read_only: boolean;
      expires_at: Date;
    }>('select * from portal_links where token_hash = $1', [hashToken(token)]);
    const [row] = rows;
    if (!row) return undefined;
    if (row.expires_at.getTime() <= Date.now()) {
      throw Problem.unauthorized('The portal link has expired', 'PORTAL_LINK_EXPIRED');
    }
    const workspaceUid = Number(row.workspace_uid) as WorkspaceUid;
    return {
      workspaceUid,
      userId: row.user_id,
      readOnly: row.read_only,
      expiresAt: row.expires_at,
    };
  }
}
