import type { EndpointSnapshot, WorkspaceSnapshot } from '@hookjet/directory';
import { isPattern, subscribes } from '@hookjet/policy';
import type { Recipient } from '@hookjet/records';

export interface Match {
  readonly endpoint: EndpointSnapshot;
  /** Absent for a workspace endpoint. */
  readonly recipient?: Recipient;
}

const NONE: readonly never[] = [];

function addTo<Value>(lists: Map<string, Value[]>, key: string, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

/** A workspace's endpoints, arranged so that an event costs only as much as it has matches. */
export class Subscriptions {
  private static readonly built = new WeakMap<object, Subscriptions>();
  private readonly byType = new Map<string, Match[]>();
  private readonly byPattern: Match[] = [];
  private readonly byUser = new Map<string, EndpointSnapshot[]>();

  private constructor(endpoints: Iterable<EndpointSnapshot>) {
    for (const endpoint of endpoints) {
      const { scope, userId, eventTypes } = endpoint;
      if (scope === 'user') {
        if (userId !== null) addTo(this.byUser, userId, endpoint);
      } else if (eventTypes.length === 0 || eventTypes.some(isPattern)) {
        this.byPattern.push({ endpoint });
      } else {
        for (const type of new Set(eventTypes)) addTo(this.byType, type, { endpoint });
      }
    }
  }

  static of({ endpoints }: WorkspaceSnapshot): Subscriptions {
    let subscriptions = this.built.get(endpoints);
    if (!subscriptions) this.built.set(endpoints, (subscriptions = new this(endpoints.values())));
    return subscriptions;
  }

  /** Workspace endpoints first, then each recipient's own. */
  match(type: string, recipients: readonly Recipient[]): Match[] {
    const matches = [...(this.byType.get(type) ?? NONE)];
    for (const match of this.byPattern) {
      if (subscribes(match.endpoint.eventTypes, type)) matches.push(match);
    }
    for (const recipient of recipients) {
      for (const endpoint of this.byUser.get(recipient.userId) ?? NONE) {
        if (subscribes(endpoint.eventTypes, type)) matches.push({ endpoint, recipient });
      }
    }
    return matches;
  }
}
