import type { Delivery } from './delivery';
import type { Decision } from './event';
import { isAbsentOrListOf, isText, requireShape } from './frame';
import type { EndpointUid, Stamp, WorkspaceUid } from './ids';

// What every delivery has is stored by position, which halves the cost of writing and parsing it.
// The rest follows by name, and only if there is any.

type Uncommon<Item, Name extends keyof Item> = [] | [Partial<Pick<Item, Name>>];

export type DeliveryTuple = [
  workspace: WorkspaceUid,
  endpoint: EndpointUid,
  stamp: Stamp,
  eventId: string,
  eventType: string,
  bodyKey: string,
  ...Uncommon<Delivery, 'acceptance' | 'alias' | 'messageId'>,
];

export const isPlain = ({ stamp, acceptance, alias, messageId }: Delivery): boolean =>
  acceptance === stamp && alias === undefined && messageId === undefined;

export function tupleOfDelivery(delivery: Delivery): DeliveryTuple {
  const { workspace, endpoint, stamp, eventId, eventType, bodyKey } = delivery;
  const { acceptance, alias, messageId } = delivery;
  return isPlain(delivery)
    ? [workspace, endpoint, stamp, eventId, eventType, bodyKey]
    : [workspace, endpoint, stamp, eventId, eventType, bodyKey, { acceptance, alias, messageId }];
}

export function deliveryOf(tuple: DeliveryTuple): Delivery {
  requireShape(Array.isArray(tuple), 'delivery');
  const [workspace, endpoint, stamp, eventId, eventType, bodyKey, rest] = tuple;
  const hasIds = Number.isInteger(workspace) && Number.isInteger(endpoint) && isText(stamp);
  requireShape(hasIds && isText(eventId) && isText(eventType) && isText(bodyKey), 'delivery');
  return {
    stamp,
    endpoint,
    alias: rest?.alias,
    workspace,
    acceptance: rest?.acceptance ?? stamp,
    eventId,
    eventType,
    messageId: rest?.messageId,
    bodyKey,
  };
}

export type DecisionTuple = [
  workspace: WorkspaceUid,
  acceptance: Stamp,
  id: string,
  type: string,
  occurredAt: number,
  outcome: Decision['outcome'],
  ...Uncommon<
    Decision,
    | 'reference'
    | 'producerKeyId'
    | 'source'
    | 'audience'
    | 'recipients'
    | 'collapsedInto'
    | 'reason'
    | 'filtered'
  >,
];

export function tupleOfDecision(decision: Decision): DecisionTuple {
  const { workspace, acceptance, id, type, occurredAt, outcome } = decision;
  const { reference, producerKeyId, source, audience } = decision;
  const { recipients, collapsedInto, reason, filtered } = decision;
  const ofHead = reference ?? producerKeyId ?? source ?? audience;
  if ((ofHead ?? recipients ?? collapsedInto ?? reason ?? filtered) === undefined) {
    return [workspace, acceptance, id, type, occurredAt, outcome];
  }
  const rest = {
    reference,
    producerKeyId,
    source,
    audience,
    recipients,
    collapsedInto,
    reason,
    filtered,
  };
  return [workspace, acceptance, id, type, occurredAt, outcome, rest];
}

export function decisionOf(tuple: DecisionTuple): Decision {
  const [workspace, acceptance, id, type, occurredAt, outcome, rest] = tuple;
  requireShape(
    isText(acceptance) &&
      isAbsentOrListOf(rest?.recipients, isText) &&
      isAbsentOrListOf(rest?.filtered, Number.isInteger),
    'decision',
  );
  const decision = { workspace, acceptance, id, type, occurredAt, outcome };
  return rest ? Object.assign(decision, rest) : decision;
}
