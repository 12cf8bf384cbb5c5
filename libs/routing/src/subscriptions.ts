import type { EndpointSnapshot, WorkspaceSnapshot } from '@hookjet/directory';
import { isExplicitFor, isPattern, subscribes } from '@hookjet/policy';
import type { EventHead, Recipient } from '@hookjet/records';

export interface Match {
  readonly endpoint: EndpointSnapshot;
  /** Absent for a workspace endpoint. */
  readonly recipient?: Recipient;
  /** The recipient's place among the event's, from 1. It is 0 for a workspace endpoint. */
  readonly number: number;
}

const NONE: readonly never[] = [];

function addTo<Value>(lists: Map<string, Value[]>, key: string, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

function takes(endpoint: EndpointSnapshot, type: string, explicit: boolean | undefined): boolean {
  const { eventTypes } = endpoint;
  if (!subscribes(eventTypes, type)) return false;
  return eventTypes.includes(type) || !isExplicitFor(endpoint, type, explicit);
}

/** A workspace's endpoints, arranged so that an event costs only as much as it has matches. */
export class Subscriptions {
  private static readonly built = new WeakMap<object, Subscriptions>();
  private readonly byType = new Map<string, Match[]>();
  private readonly byPattern: Match[] = [];
  private readonly byUser = new Map<string, EndpointSnapshot[]>();

  constructor(endpoints: Iterable<EndpointSnapshot>) {
    for (const endpoint of [...endpoints].sort((a, b) => a.uid - b.uid)) {
      const { scope, userId, eventTypes } = endpoint;
      if (scope === 'user') {
        if (userId !== null) addTo(this.byUser, userId, endpoint);
      } else if (eventTypes.length === 0 || eventTypes.some(isPattern)) {
        this.byPattern.push({ endpoint, number: 0 });
      } else {
        for (const type of new Set(eventTypes)) addTo(this.byType, type, { endpoint, number: 0 });
      }
    }
  }

  static of({ endpoints }: WorkspaceSnapshot): Subscriptions {
    let subscriptions = this.built.get(endpoints);
    if (!subscriptions) this.built.set(endpoints, (subscriptions = new this(endpoints.values())));
    return subscriptions;
  }

  /**
   * By number and then by uid, so that a new owner can go on where the last one stopped. `explicit`
   * is what the type was at the event's acceptance; without it, the present catalog decides.
   */
  match(
    type: string,
    recipients: readonly Recipient[],
    audience: EventHead['audience'],
    explicit?: boolean,
  ): Match[] {
    const matches = audience === 'recipients' ? [] : this.ofWorkspace(type, explicit);
    for (const [index, recipient] of recipients.entries()) {
      for (const endpoint of this.byUser.get(recipient.userId) ?? NONE) {
        if (takes(endpoint, type, explicit))
          matches.push({ endpoint, recipient, number: index + 1 });
      }
    }
    return matches;
  }

  private ofWorkspace(type: string, explicit: boolean | undefined): Match[] {
    const matches = [...(this.byType.get(type) ?? NONE)];
    const named = matches.length;
    for (const match of this.byPattern) {
      if (takes(match.endpoint, type, explicit)) matches.push(match);
    }
    if (named > 0 && matches.length > named)
      matches.sort((a, b) => a.endpoint.uid - b.endpoint.uid);
    return matches;
  }
}
