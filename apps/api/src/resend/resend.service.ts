import { Dispatch, type FactPosition } from '@hookjet/broker';
import {
  CatchUp,
  DeliveryQueries,
  EventStates,
  newDelivery,
  packOf,
  type StoredDelivery,
  type Target,
  UnfinishedDeliveries,
} from '@hookjet/delivery-log';
import { Directory } from '@hookjet/directory';
import { type Delivery, deliveryId, newStamp, type PendingDelivery } from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../access';
import { DeliveriesService, DeliveryView, deliveryView } from '../history';
import { Flag, Problem, Whole } from '../http';
import { requireMayResend } from '../management';
import { requireSendable, requireUnbanned } from './sendable';

export class RetryRequest {
  @Flag({
    optional: true,
    description:
      'Refuse with 409 if this would make a copy: the endpoint has had the event, or another delivery of it is on its way',
  })
  if_missing?: boolean;
}

interface RetryOptions {
  readonly ifMissing?: boolean;
  /** For a contract under which each call is an attempt, even beside one that is open. */
  readonly despiteOthers?: boolean;
}

export class RetriedDelivery extends DeliveryView {
  @Whole({ description: 'Of the attempt that this call asked for' }) attempt_number!: number;
}

@Injectable()
export class ResendService {
  constructor(
    private readonly deliveries: DeliveriesService,
    private readonly queries: DeliveryQueries,
    private readonly catchUp: CatchUp,
    private readonly dispatch: Dispatch,
    private readonly directory: Directory,
    private readonly unfinished: UnfinishedDeliveries,
    private readonly eventStates: EventStates,
  ) {}

  /** A new delivery of the same bytes, from attempt 1. */
  async redeliver(caller: Caller, id: string): Promise<DeliveryView> {
    const { stored, ...target } = await this.deliveries.find(caller, id);
    requireMayResend(caller, target.endpoint);
    requireUnbanned(stored);
    requireSendable(target.endpoint);
    const pending = newDelivery(
      target,
      stored.delivery,
      newStamp(),
      await this.bodyOf(stored.delivery),
    );
    await this.catchUp.afterWrite(await this.send(pending));
    const { delivery } = pending;
    return this.answer(target, {
      delivery,
      state: 'pending',
      attemptCount: 0,
      attempts: [],
      erased: false,
    });
  }

  /** One more attempt at the same delivery now, then a fresh run of retries. */
  async retry(
    caller: Caller,
    id: string,
    { ifMissing = false, despiteOthers = false }: RetryOptions = {},
  ): Promise<RetriedDelivery> {
    // A caller who may not retry it is refused without the wait.
    const { endpoint } = await this.deliveries.find(caller, id);
    requireMayResend(caller, endpoint);

    await this.catchUp.beforeDeciding(caller.workspace.uid, { whole: ifMissing });
    const { stored, ...target } = await this.deliveries.find(caller, id);
    const { delivery, state } = stored;
    requireUnbanned(stored);
    const stopsAtSuccess = ifMissing || !endpoint.profile.retrySucceeded;
    if (state === 'succeeded' && stopsAtSuccess) {
      throw new Problem(409, 'DELIVERY_NOT_REPLAYABLE', 'This delivery has already succeeded');
    }
    // One that is unfinished will be sent anyway, so its retry adds no copy.
    if (ifMissing && (state === 'dead' || state === 'cancelled'))
      await this.requireMissing(delivery);
    requireSendable(target.endpoint);
    if (state === 'pending' && target.endpoint.ordered) {
      const detail = 'This delivery is waiting its turn at an ordered endpoint';
      throw new Problem(409, 'DELIVERY_WAITING_IN_ORDER', detail);
    }

    const body = await this.bodyOf(delivery);
    const { revision } = target.workspace;
    const once = stopsAtSuccess && !despiteOthers;
    const sent = await this.unfinished.withNextAttempt(delivery, async (attempt) => {
      const progress = { attempt, step: 0, runStartedAt: Date.now() };
      const pending = { delivery, progress, revision, body, manual: true, once };
      return { attempt, position: await this.send(pending) };
    });
    if (!sent) throw Problem.notFound('delivery');
    await this.catchUp.afterWrite(sent.position);
    return { ...(await this.answer(target, stored)), attempt_number: sent.attempt };
  }

  private async requireMissing(delivery: Delivery): Promise<void> {
    const others = await this.eventStates.besides(delivery);
    if (others === 'succeeded') {
      const detail = 'The endpoint has already had this event, by another delivery';
      throw new Problem(409, 'DELIVERY_MADE_GOOD', detail);
    }
    if (others === 'unfinished') {
      const detail = 'Another delivery of this event is already on its way to the endpoint';
      throw new Problem(409, 'REDELIVERY_IN_PROGRESS', detail);
    }
  }

  private async bodyOf(delivery: Delivery): Promise<Buffer> {
    const body = await this.queries.body(delivery);
    if (body) return body;
    throw new Problem(409, 'BODY_UNAVAILABLE', 'The body of this delivery is not in the log');
  }

  private send(pending: PendingDelivery): Promise<FactPosition> {
    return this.dispatch.send(packOf(this.directory.sharedRevision, [pending]));
  }

  /** The delivery has gone, so a log that lags or is away must not turn the answer into an error. */
  private async answer(
    { workspace, endpoint }: Target,
    known: StoredDelivery,
  ): Promise<DeliveryView> {
    const [stored, paused] = await Promise.all([
      this.queries.find(workspace.uid, deliveryId(known.delivery)),
      this.queries.pausedEndpoints(workspace.uid, [endpoint.uid]),
    ]).catch(() => []);
    return deliveryView(stored ?? known, endpoint, paused?.has(endpoint.uid) ?? false);
  }
}
