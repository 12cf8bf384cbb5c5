import { AsyncLocalStorage } from 'node:async_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { Keyring } from '@hookjet/secrets';
import { Database } from '@hookjet/storage';
import { Log } from '@hookjet/telemetry';
import {
  type CallHandler,
  type ExecutionContext,
  Injectable,
  type NestInterceptor,
} from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { lastValueFrom, type Observable, of } from 'rxjs';
import { type GuardedRequest, requireKeyring } from '../access';
import { isOwnRoute, Problem, READING_METHODS } from '../http';
import { type Answer, type Claim, CLAIM_MS, KeptAnswers, type KeyedRequest } from './kept-answers';
import { faultOfKey, KEY_REUSED, keyedRequest } from './keyed-request';

/** A repeat waits this long for the first request's answer: more than a test event's timeout. */
const PATIENCE_MS = 20_000;
const POLL_MS = 100;

const answerLost = (): Problem =>
  new Problem(
    409,
    'IDEMPOTENT_ANSWER_LOST',
    'The first request under this Idempotency-Key was carried out, but its answer was lost: read the result',
  );

const stillRunning = (): Problem =>
  new Problem(409, 'IDEMPOTENCY_KEY_IN_USE', 'The first request under this key is still running', {
    headers: { 'retry-after': '2' },
  });

/** Gives every management route that changes something its `Idempotency-Key`. */
@Injectable()
export class IdempotencyInterceptor implements NestInterceptor {
  /** Emptied when its request ends, since work that the request began may go on. */
  private readonly current = new AsyncLocalStorage<{ claim?: Claim }>();

  constructor(
    private readonly answers: KeptAnswers,
    private readonly keyring: Keyring,
    private readonly log: Log,
    database: Database,
  ) {
    database
      .fork()
      .getEventManager()
      .registerSubscriber({
        beforeTransactionCommit: async (commit) => {
          const claim = this.current.getStore()?.claim;
          if (claim) await answers.markChanged(claim, commit);
        },
      });
  }

  async intercept(context: ExecutionContext, next: CallHandler): Promise<Observable<unknown>> {
    const reply = context.switchToHttp().getResponse<FastifyReply>();
    const request = reply.request as GuardedRequest;
    const key = request.headers['idempotency-key']?.toString();
    if (key === undefined || READING_METHODS.includes(request.method) || !isOwnRoute(reply))
      return next.handle();
    const fault = faultOfKey(key);
    if (fault) throw Problem.invalid([fault]);
    requireKeyring(this.keyring);

    const turn = await this.claimOrAnswer(keyedRequest(request, key));
    if ('claimant' in turn) return of(await this.carryOut(turn, next, reply));
    if (turn.status) void reply.status(turn.status);
    if (turn.etag) void reply.header('etag', turn.etag);
    void reply.header('idempotent-replayed', 'true');
    return of(turn.body);
  }

  private async claimOrAnswer(request: KeyedRequest): Promise<Claim | Answer> {
    for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(POLL_MS)) {
      const claim = await this.answers.take(request);
      if (claim) return claim;
      const earlier = await this.answers.find(request);
      if (!earlier) continue;
      if ((earlier.digest ?? request.digest) !== request.digest)
        throw new Problem(409, 'IDEMPOTENCY_KEY_REUSED', KEY_REUSED);
      if (earlier.answer) return earlier.answer;
      if (!earlier.isClaimed) throw answerLost();
    }
    throw stillRunning();
  }

  private async carryOut(claim: Claim, next: CallHandler, reply: FastifyReply): Promise<unknown> {
    // The caller is better served by the request's own outcome than by this failure.
    const complain = (error: unknown): void =>
      this.log.warn({ error }, 'What became of an Idempotency-Key could not be stored');
    const renewal = setInterval(() => void this.answers.renew(claim).catch(complain), CLAIM_MS / 3);
    const store: { claim?: Claim } = { claim };
    try {
      const body: unknown = await this.current.run(store, () => lastValueFrom(next.handle()));
      const etag = reply.getHeader('etag')?.toString();
      await this.answers.keep(claim, { status: reply.statusCode, body, etag }).catch(complain);
      return body;
    } catch (error) {
      await this.answers.letGo(claim).catch(complain);
      throw error;
    } finally {
      clearInterval(renewal);
      store.claim = undefined;
    }
  }
}
