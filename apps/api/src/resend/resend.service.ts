import { Injectable } from '@nestjs/common';
import { Dispatch } from '@hookjet/broker';
import { Directory } from '@hookjet/directory';
import { type Delivery, deliveryId, type Job, newStamp } from '@hookjet/records';
import { Database } from '@hookjet/storage';
import type { Caller } from '../access';
import { requireMayResend } from '../endpoints';
import { Problem, Whole } from '../http';
import { CatchUp } from '../log/catch-up';
import { DeliveriesService } from '../log/deliveries.service';
import { DeliveryView, deliveryView } from '../log/delivery-views';
import { LogQueries } from '../log/log-queries';
import type { Target } from '../log/sight';
import type { StoredDelivery } from '../log/stored-delivery';
import { firstJob, packOf, requireSendable } from './jobs';

/** Calls that come before the last one's attempt is logged still get a number each. */
const TAKE_NUMBER = `
  update log_deliveries set attempts_asked = greatest(attempts_asked, attempt_count) + 1
  where endpoint_uid = ? and stamp = ? returning attempts_asked`;

export class RetriedDelivery extends DeliveryView {
  @Whole({ description: 'Of the attempt that this call asked for' }) attempt_number!: number;
}

@Injectable()
export class ResendService {
  constructor(
    private readonly deliveries: DeliveriesService,
    private readonly queries: LogQueries,
    private readonly catchUp: CatchUp,
    private readonly dispatch: Dispatch,
    private readonly directory: Directory,
    private readonly database: Database,
  ) {}

  /** A new delivery of the same bytes, from attempt 1. */
  async redeliver(caller: Caller, id: string): Promise<DeliveryView> {
    const { stored, ...target } = await this.deliveries.find(caller, id);
    requireMayResend(caller, target.endpoint);
    requireSendable(target.endpoint);
    const job = firstJob(target, stored.delivery, newStamp(), await this.bodyOf(stored.delivery));
    await this.catchUp.afterWrite(await this.send(job));
    const { delivery } = job;
    return this.answer(target, { delivery, state: 'pending', attemptCount: 0, attempts: [] });
  }

  /** One more attempt at the same delivery now, then a fresh run of retries. */
  async retry(caller: Caller, id: string): Promise<RetriedDelivery> {
    // A caller who may not retry it is refused without the wait.
    const { endpoint } = await this.deliveries.find(caller, id);
    requireMayResend(caller, endpoint);

    await this.catchUp.beforeDeciding();
    const { stored, ...target } = await this.deliveries.find(caller, id);
    const { delivery, state } = stored;
    if (state === 'succeeded' && !endpoint.profile.retrySucceeded) {
      throw new Problem(409, 'DELIVERY_NOT_REPLAYABLE', 'This delivery has already succeeded');
    }
    requireSendable(target.endpoint);
    if (state === 'pending' && target.endpoint.ordered) {
      const detail = 'This delivery is waiting its turn at an ordered endpoint';
      throw new Problem(409, 'DELIVERY_WAITING_IN_ORDER', detail);
    }

    const body = await this.bodyOf(delivery);
    const { revision } = target.workspace;
    // The row stays locked until the job has gone, so that jobs go in the order of their numbers.
    const { attempt, sequence } = await this.database.fork().transactional(async (em) => {
      const key = [delivery.endpoint, delivery.stamp];
      const [taken] = await em.execute<{ attempts_asked: number }[]>(TAKE_NUMBER, key);
      if (!taken) throw Problem.notFound('delivery');
      const progress = { attempt: taken.attempts_asked, step: 0, runStartedAt: Date.now() };
      const job = { delivery, progress, revision, body, manual: true };
      return { attempt: progress.attempt, sequence: await this.send(job) };
    });
    await this.catchUp.afterWrite(sequence);
    return { ...(await this.answer(target, stored)), attempt_number: attempt };
  }

  private async bodyOf(delivery: Delivery): Promise<Buffer> {
    const body = await this.queries.body(delivery);
    if (body) return body;
    throw new Problem(409, 'BODY_UNAVAILABLE', 'The body of this delivery is not in the log');
  }

  private send(job: Job): Promise<number> {
    return this.dispatch.send(packOf(this.directory.sharedRevision, [job]));
  }

  /** The job has gone, so a log that lags or is away must not turn the answer into an error. */
  private async answer(
    { workspace, endpoint }: Target,
    known: StoredDelivery,
  ): Promise<DeliveryView> {
    const [stored, paused] = await Promise.all([
      this.queries.find(workspace.uid, deliveryId(known.delivery)),
      this.queries.pausedEndpoints([endpoint.uid]),
    ]).catch(() => []);
    return deliveryView(stored ?? known, endpoint, paused?.has(endpoint.uid) ?? false);
  }
}
