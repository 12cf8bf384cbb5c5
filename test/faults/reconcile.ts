import type { Json } from '../support';
import type { Customers, Duplicate } from './customers';
import type { Loss } from './post-mortem';
import type { Offer } from './producer';
import type { Fault } from './scene';

export interface Round {
  readonly fault: Fault;
  readonly offers: Offer[];
  faultAt: number;
  /** Counted as they come, since a fault can bring back the events of an earlier round. */
  duplicates: Duplicate[];
  resent: number;
  bites?: number;
  /** What the apps failed to do while it lasted, or after it. */
  readonly complaints: string[];
  /** When the log first showed a delivery that was created after the fault. */
  loggedAt?: number;
}

export interface Tally {
  fault: string;
  /** Connections that swallowed traffic, or writes that a server said it had no room for. */
  bites: number | null;
  accepted: number;
  /** Offered and never accepted, though not rolled back. */
  refused: number;
  rolled_back: number;
  deliveries: number;
  lost: number;
  /** Events that arrived though they were rolled back, or under more than one id. */
  invented: number;
  duplicated: number;
  /** Deliveries that no stream held any more, and that were sent from the log. */
  resent: number;
  /** Deliveries about which the log and the receiver disagree. */
  mislogged: number;
  /** Until every workspace had been sent an event that was offered after the fault. */
  recovery_ms: number | null;
  log_recovery_ms: number | null;
}

/** Every delivery in the log, by endpoint and event. */
export type LogIndex = Map<string, Json[]>;

export async function readLog(customers: Customers): Promise<LogIndex> {
  const log: LogIndex = new Map();
  const unread = [...customers.all, ...Object.values(customers.ordered)];
  const read = async (): Promise<void> => {
    for (let next = unread.pop(); next; next = unread.pop()) {
      for (const delivery of await next.workspace.deliveries()) {
        const { id, state, attempt_count } = delivery;
        const key = `${delivery.endpoint_id} ${delivery.event_id}`;
        log.set(key, [...(log.get(key) ?? []), { id, state, attempt_count }]);
      }
    }
  };
  await Promise.all([read(), read(), read()]);
  return log;
}

export function tally(round: Round, customers: Customers, log: LogIndex): Tally {
  const { fault, offers, faultAt, loggedAt, duplicates, resent } = round;
  const accepted = offers.filter((offer) => offer.accepted).length;
  const rolledBack = offers.filter((offer) => offer.rolledBack).length;
  const invented = offers.filter(
    (offer) => (customers.ids.get(offer.name)?.size ?? 0) > (offer.rolledBack ? 0 : 1),
  ).length;
  const counts = {
    deliveries: 0,
    lost: 0,
    invented,
    duplicated: duplicates.length,
    resent,
    mislogged: 0,
  };
  for (const offer of offers) {
    for (const endpoint of offer.customer.endpoints) {
      const requests = endpoint.arrivals.get(offer.name)?.requests ?? 0;
      const logged = log.get(`${endpoint.id} ${customers.idOf(offer.name)}`) ?? [];
      // An event whose answer never came may have been stored all the same.
      if (!offer.accepted && requests + logged.length === 0) continue;
      const needed = customers.requestsNeeded(endpoint, offer.name);
      counts.deliveries++;
      if (requests < needed) counts.lost++;
      const succeeded = logged.length > 0 && logged.every(({ state }) => state === 'succeeded');
      // A crash can take the record of an attempt with it, but never the record of the outcome.
      const exact = fault.mayRepeat || (logged.length === 1 && logged[0].attempt_count === needed);
      if (succeeded !== requests >= needed || !exact) counts.mislogged++;
    }
  }
  return {
    fault: fault.name,
    bites: round.bites ?? null,
    accepted,
    refused: offers.length - accepted - rolledBack,
    rolled_back: rolledBack,
    ...counts,
    recovery_ms: recovery(round),
    log_recovery_ms: loggedAt === undefined ? null : loggedAt - faultAt,
  };
}

export function lossesOf(rounds: Round[], customers: Customers, log: LogIndex): Loss[] {
  const accepted = rounds.flatMap(({ offers }) => offers.filter((offer) => offer.accepted));
  return accepted.flatMap(({ name, way, customer }) =>
    customer.endpoints
      .filter((endpoint) => !customers.hasTaken(endpoint, name))
      .map((endpoint) => ({
        event: name,
        way,
        logged: log.get(`${endpoint.id} ${customers.idOf(name)}`)?.[0].state,
      })),
  );
}

/** A duplicate, with what the log says of its delivery's attempts. */
export type Explained = Duplicate & { attempts: string };

export async function explain(
  duplicate: Duplicate,
  customers: Customers,
  log: LogIndex,
): Promise<Explained> {
  const { workspace, endpoint } = customers.at(duplicate.path);
  const logged = log.get(`${endpoint.id} ${duplicate.event}`) ?? [];
  const deliveries = await Promise.all(logged.map(({ id }) => workspace.delivery(id)));
  const attempts = deliveries
    .flatMap((delivery) => delivery.attempts)
    .map((each) => `${each.started_at} ${each.error_detail ?? each.response_status}`);
  return { ...duplicate, attempts: attempts.join('; ') };
}

function recovery({ offers, faultAt }: Round): number | null {
  const firstArrivals = new Map<object, number>();
  for (const { name, customer, offeredAt, rolledBack } of offers) {
    const [endpoint] = customer.endpoints;
    if (rolledBack || offeredAt < faultAt || endpoint.kind !== 'healthy') continue;
    const at = endpoint.arrivals.get(name)?.firstAt ?? Infinity;
    firstArrivals.set(customer, Math.min(at, firstArrivals.get(customer) ?? Infinity));
  }
  const slowest = Math.max(...firstArrivals.values());
  return Number.isFinite(slowest) ? slowest - faultAt : null;
}
