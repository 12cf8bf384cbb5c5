import { randomBytes } from 'node:crypto';
import { Directory } from '@hookjet/directory';
import { hashToken } from '@hookjet/secrets';
import { Settings } from '@hookjet/settings';
import { Database } from '@hookjet/storage';
import { Injectable } from '@nestjs/common';
import { parse } from 'cookie';
import { Problem } from '../http';
import type { HeaderReader } from './credentials';

export const SESSION_COOKIE = 'hookjet_console';
/** A link is a session that is only good for beginning another, and the prefixes keep them apart. */
export const LINK_PREFIX = 'hjs_';
const COOKIE_PREFIX = 'hjc_';
const LINK_LIFE_MS = 15 * 60_000;
const TOKEN_BYTES = 32;

export interface ConsoleSession {
  readonly tokenHash: string;
  /** Of the operator key that it stands for. */
  readonly keyHash: string;
  /** Of the page that signed in. */
  readonly origin: string | null;
  readonly expiresAt: Date;
}

export interface IssuedToken {
  readonly token: string;
  readonly expiresAt: Date;
}

const COLUMNS = `token_hash as "tokenHash", key_hash as "keyHash", origin, expires_at as "expiresAt"`;

/** Each new one clears away some that have run out, so the table needs no chore. */
const INSERT = `
  with swept as (
    delete from console_sessions where token_hash in (
      select token_hash from console_sessions where expires_at < now() limit 100 for update skip locked))
  insert into console_sessions (token_hash, key_hash, origin, expires_at) values ($1, $2, $3, $4)`;
const FIND = `select ${COLUMNS} from console_sessions where token_hash = $1`;
const TAKE = `delete from console_sessions where token_hash = $1 returning ${COLUMNS}`;

/** The console's cookies, and the links that sign in once. Only their hashes are stored. */
@Injectable()
export class ConsoleSessions {
  constructor(
    private readonly settings: Settings,
    private readonly database: Database,
    private readonly directory: Directory,
  ) {}

  begin(keyHash: string, origin: string | null): Promise<IssuedToken> {
    return this.issue(COOKIE_PREFIX, keyHash, origin, this.settings.consoleSessionTtl);
  }

  issueLink(keyHash: string): Promise<IssuedToken> {
    return this.issue(LINK_PREFIX, keyHash, null, LINK_LIFE_MS);
  }

  async end({ tokenHash }: ConsoleSession): Promise<void> {
    await this.database.pool.query(TAKE, [tokenHash]);
  }

  /** Uses it up, and gives the hash of its key. */
  async redeemLink(token: string): Promise<string> {
    const link = await this.read(TAKE, token);
    if (link) return link.keyHash;
    throw Problem.unauthorized('The link has been used, or has expired', 'SIGN_IN_LINK_ENDED');
  }

  /**
   * Undefined if the request has no cookie. A browser names the origin of every page that asks for a
   * change, so no other page can make one, even on the same site and whatever a proxy rewrites.
   */
  async of(header: HeaderReader, isChange: boolean): Promise<ConsoleSession | undefined> {
    const token = parse(header('cookie') ?? '')[SESSION_COOKIE];
    if (!token?.startsWith(COOKIE_PREFIX)) return undefined;
    const session = await this.read(FIND, token);
    if (!session) throw Problem.unauthorized('The session has ended: sign in again');
    const origin = header('origin') ?? null;
    if (origin === session.origin || (origin === null && !isChange)) return session;
    throw new Problem(403, 'ORIGIN_MISMATCH', 'Only the page that signed in can use its cookie');
  }

  private async read(query: string, token: string): Promise<ConsoleSession | undefined> {
    if (this.settings.console === 'off') return undefined;
    const { rows } = await this.directory.read(() =>
      this.database.pool.query<ConsoleSession>(query, [hashToken(token)]),
    );
    return rows.find(({ expiresAt }) => expiresAt.getTime() > Date.now());
  }

  private async issue(
    prefix: string,
    keyHash: string,
    origin: string | null,
    lifeMs: number,
  ): Promise<IssuedToken> {
    const token = prefix + randomBytes(TOKEN_BYTES).toString('base64url');
    const expiresAt = new Date(Date.now() + lifeMs);
    await this.database.pool.query(INSERT, [hashToken(token), keyHash, origin, expiresAt]);
    return { token, expiresAt };
  }
}
