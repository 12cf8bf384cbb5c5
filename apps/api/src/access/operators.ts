import { Directory, type OperatorGrant } from '@hookjet/directory';
import { hashToken } from '@hookjet/secrets';
import { Settings } from '@hookjet/settings';
import type { Role } from '@hookjet/storage';
import { Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { Problem, READING_METHODS } from '../http';
import { type ConsoleSession, ConsoleSessions, LINK_PREFIX } from './console-sessions';
import { findToken, type HeaderReader, readerOf } from './credentials';
import { KeyUses } from './key-uses';

export const OPERATOR_KEY_PREFIX = 'hjo_';

/** One of the provider's own people or programs. */
export interface Operator {
  readonly keyHash: string;
  /** The root key, `HOOKJET_OPERATOR_KEY`, has no id and no name. */
  readonly key?: OperatorGrant;
  readonly role: Role;
  /** If the request came with the console's cookie. */
  readonly session?: ConsoleSession;
}

/** Tells which operator key a request came with, or signed in with. Undefined means none. */
@Injectable()
export class Operators {
  private readonly root: Operator | undefined;

  constructor(
    settings: Settings,
    private readonly directory: Directory,
    private readonly sessions: ConsoleSessions,
    private readonly uses: KeyUses,
  ) {
    const { operatorKey } = settings;
    this.root = operatorKey ? { keyHash: hashToken(operatorKey), role: 'admin' } : undefined;
  }

  /** A key counts before a cookie. Signing in takes a link instead, so that no session renews itself. */
  async of({ headers, method }: FastifyRequest, signsIn = false): Promise<Operator | undefined> {
    const token = findToken(headers);
    if (!token)
      return signsIn
        ? undefined
        : this.ofCookie(readerOf(headers), !READING_METHODS.includes(method));
    if (signsIn && token.startsWith(LINK_PREFIX))
      return this.stillWithHash(await this.sessions.redeemLink(token));
    const keyHash = hashToken(token);
    const isOurs = token.startsWith(OPERATOR_KEY_PREFIX) || keyHash === this.root?.keyHash;
    return isOurs ? this.withHash(keyHash) : undefined;
  }

  async ofCookie(header: HeaderReader, isChange: boolean): Promise<Operator | undefined> {
    const session = await this.sessions.of(header, isChange);
    return session && { ...(await this.stillWithHash(session.keyHash)), session };
  }

  /** For publishing, which does not wait for Postgres. */
  peek(keyHash: string): Operator | undefined {
    // Hashes are compared, so the time that it takes says nothing about the key.
    if (keyHash === this.root?.keyHash) return this.root;
    return this.holding(keyHash, this.directory.peekOperatorKey(keyHash));
  }

  async withHash(keyHash: string): Promise<Operator | undefined> {
    if (keyHash === this.root?.keyHash) return this.root;
    return this.holding(keyHash, await this.directory.operatorKey(keyHash));
  }

  private async stillWithHash(keyHash: string): Promise<Operator> {
    const operator = await this.withHash(keyHash);
    if (!operator) throw Problem.unauthorized('The key behind this has been deleted or replaced');
    return operator;
  }

  private holding(keyHash: string, key: OperatorGrant | undefined): Operator | undefined {
    if (!key) return undefined;
    this.uses.note(key.id);
    return { keyHash, key, role: key.role };
  }
}
