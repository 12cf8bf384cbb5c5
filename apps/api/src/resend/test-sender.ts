import { Broker, FactLog } from '@hookjet/broker';
import { CatchUp, newDelivery, packOf, type Target, TEST_BODY_KEY } from '@hookjet/delivery-log';
import { Directory, type EndpointSnapshot } from '@hookjet/directory';
import { renderBody } from '@hookjet/payload';
import { atOnce, compileFilter, parseFilterData } from '@hookjet/policy';
import { messageIdFor, newEventId, testEventData } from '@hookjet/profiles';
import {
  type Attempt,
  deliveryId,
  type DeliveryUpdate,
  type EventHead,
  type PendingDelivery,
  newStamp,
} from '@hookjet/records';
import { HttpSender } from '@hookjet/sender';
import { Log } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../access';
import { AttemptView, attemptView, Visibility } from '../history';
import { Flag, Problem, Text } from '../http';
import { requireMayChange, requireUnsuspended, suspenderOf } from '../management';
import { requireUnblocked } from './sendable';

export class TestResult extends AttemptView {
  @Flag() succeeded!: boolean;
  @Text() delivery_id!: string;
  @Text() event_id!: string;
  @Flag({
    nullable: true,
    description:
      "Whether the endpoint's filter would have let this data through; null if it has none",
  })
  filter_matched!: boolean | null;
}

function filterVerdict(endpoint: EndpointSnapshot): boolean | null {
  if (endpoint.filter === null) return null;
  const data = testEventData(endpoint.profile, endpoint).toString();
  return atOnce(compileFilter(endpoint.filter)(parseFilterData(data)));
}

function testDelivery(target: Target, head: EventHead): PendingDelivery {
  const { workspace, endpoint } = target;
  const { profile, scope } = endpoint;
  const messageId = messageIdFor(profile, head.id, scope === 'user' ? endpoint.userId : null);
  const event = { head, data: testEventData(profile, endpoint), recipients: [] };
  const delivery = {
    workspace: workspace.uid,
    endpoint: endpoint.uid,
    acceptance: head.acceptance,
    eventId: head.id,
    eventType: head.type,
    messageId,
    bodyKey: TEST_BODY_KEY,
  };
  const body = renderBody({ profile, event, workspace, scope, messageId });
  return newDelivery(target, delivery, head.acceptance, body);
}

/** Sends the profile's test event at once, outside the queue, whether or not the endpoint is on. */
@Injectable()
export class TestSender {
  constructor(
    private readonly visibility: Visibility,
    private readonly sender: HttpSender,
    private readonly broker: Broker,
    private readonly facts: FactLog,
    private readonly catchUp: CatchUp,
    private readonly directory: Directory,
    private readonly log: Log,
  ) {}

  async send(caller: Caller, endpointId: string): Promise<TestResult> {
    const target = (await this.visibility.of(caller)).target(endpointId);
    const { workspace, endpoint } = target;
    requireMayChange(caller, endpoint);
    requireUnblocked(endpoint);
    requireUnsuspended(suspenderOf(this.directory, caller.workspace, endpoint), 'A test');
    if (!this.broker.connected) {
      throw Problem.unavailable('BROKER_UNAVAILABLE', 'The broker cannot be reached');
    }
    if (!this.sender.isReady(endpoint)) {
      const detail = "HOOKJET_SECRETS_KEY is missing or does not open this endpoint's secret";
      throw new Problem(503, 'WEBHOOK_DELIVERY_UNCONFIGURED', detail);
    }
    const head: EventHead = {
      workspace: workspace.uid,
      acceptance: newStamp(),
      id: newEventId(endpoint.profile),
      type: endpoint.profile.testEvent.type,
      occurredAt: Date.now(),
    };
    const pending = testDelivery(target, head);
    const { attempt } = await this.sender.send([pending], endpoint).answer;
    await this.record(head, pending, attempt).catch((error: unknown) =>
      this.log.warn({ error, endpoint: endpoint.id }, 'A test was sent but could not be logged'),
    );
    return {
      ...attemptView(attempt),
      succeeded: attempt.errorCode === undefined,
      delivery_id: deliveryId(pending.delivery),
      event_id: head.id,
      filter_matched: filterVerdict(endpoint),
    };
  }

  /** The result goes first and the delivery is marked as no work, so it is never seen as pending. */
  private async record(head: EventHead, pending: PendingDelivery, attempt: Attempt): Promise<void> {
    const result: Pick<DeliveryUpdate, 'state' | 'deadReason'> = attempt.errorCode
      ? { state: 'dead', deadReason: 'retries_exhausted' }
      : { state: 'succeeded' };
    const update = { ...result, delivery: pending.delivery, attemptCount: 1, attempt };
    await this.facts.append({ kind: 'updates', deliveries: [update], endpoints: [] });
    const position = await this.facts.append({
      ...packOf(this.directory.sharedRevision, [{ ...pending, cancelled: true }]),
      decisions: [{ ...head, outcome: 'routed' }],
    });
    await this.catchUp.afterWrite(position);
  }
}
