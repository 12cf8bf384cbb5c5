import type { Limit } from '@hookjet/broker';
import type { WorkspaceUid } from '@hookjet/records';
import { hashToken } from '@hookjet/secrets';
import { Settings } from '@hookjet/settings';
import { Semaphores } from '@hookjet/shares';
import { Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { LRUCache } from 'lru-cache';
import { Problem } from '../http';
import { SharedLimits } from '../limits';
import type { AccessRule, GuardedRequest } from './access-rule';
import { Authenticator } from './authenticator';
import { tokenIn } from './credentials';

/** At the default of 100 a second, 2,000 requests. */
const BURST_MS = 20_000;
/** Well under the pool's ten connections, so that other workspaces find one free. */
const AT_ONCE = 4;
const MOST_WAITING = 1000;
/** A request that takes longer is waiting for a receiver, an upload or the log, and costs us little. */
const LONGEST_TURN_MS = 1000;
const KNOWN_TOKENS = { max: 50_000, ttl: 60_000 };

const rateLimited = (detail: string, seconds: number): Problem =>
  new Problem(429, 'RATE_LIMITED', detail, { headers: { 'retry-after': String(seconds) } });

/**
 * Keeps one workspace's management requests from crowding out another's. It comes before the access
 * checks, since their queries alone could fill the pool.
 */
@Injectable()
export class Throttle {
  private readonly limit: Limit;
  private readonly turns = new Semaphores<WorkspaceUid | string>(AT_ONCE);
  private readonly endings = new WeakMap<FastifyRequest, () => void>();
  /** By a token's hash. It only picks the line to wait in, and grants nothing. */
  private readonly workspaces = new LRUCache<string, Promise<WorkspaceUid>>(KNOWN_TOKENS);

  constructor(
    settings: Settings,
    private readonly authenticator: Authenticator,
    private readonly limits: SharedLimits,
  ) {
    this.limit = { perSecond: settings.apiRateLimit, burstMs: BURST_MS };
  }

  /** Resolves when it is the request's turn. */
  async enter(request: GuardedRequest, rule: AccessRule): Promise<void> {
    const { headers, params } = request;
    if (request.operator) {
      // Its own routes have their own line, so that a flooded workspace can still be suspended.
      const line = rule.callers === 'operator' ? 'operator' : 'member';
      if (params.ws !== undefined) await this.takeTurn(request, `${line} ${params.ws}`);
      return;
    }
    const token = tokenIn(headers);
    const tokenHash = hashToken(token);
    const workspace = await this.workspaceOf(token, tokenHash);
    if (this.limit.perSecond > 0) await this.requireAllowance(`key ${tokenHash.slice(0, 16)}`);
    await this.takeTurn(request, workspace);
  }

  leave(request: FastifyRequest): void {
    this.endings.get(request)?.();
  }

  private workspaceOf(token: string, tokenHash: string): Promise<WorkspaceUid> {
    let workspace = this.workspaces.get(tokenHash);
    if (!workspace) {
      this.workspaces.set(tokenHash, (workspace = this.authenticator.workspaceOf(token)));
      workspace.catch(() => this.workspaces.delete(tokenHash));
    }
    return workspace;
  }

  private async requireAllowance(key: string): Promise<void> {
    if (await this.limits.take(key, this.limit, 1)) return;
    const detail = `This key or link is over its limit of ${this.limit.perSecond} requests a second`;
    throw rateLimited(detail, this.limits.retryAfter(key, this.limit));
  }

  private async takeTurn(request: FastifyRequest, line: WorkspaceUid | string): Promise<void> {
    if (this.turns.waitingOf(line) >= MOST_WAITING)
      throw rateLimited("Too many of this workspace's requests are waiting", 1);
    const end = await this.turns.take(line);
    const lapse = setTimeout(end, LONGEST_TURN_MS);
    this.endings.set(request, () => {
      clearTimeout(lapse);
      end();
    });
    if (request.socket.destroyed)
      throw new Problem(400, 'BAD_REQUEST', 'The connection was closed');
  }
}
