import type { Customers } from './customers';
import type { Round } from './reconcile';

/** Deliveries that NATS had dropped, and that were sent from the log. */
export interface Resend {
  readonly endpoint: string;
  readonly deliveries: number;
  /** When that was logged. */
  readonly at: number;
}

/** An event that first reached an ordered endpoint just after one that was accepted later. */
export interface Late {
  event: string;
  way: string;
  fault: string;
  after: string;
  /** The one case in which order is not promised. */
  from_log: boolean;
}

/** A resend is logged once it is stored, so its request can come first. */
const LOGGING_MS = 1000;

export function findLate(
  rounds: readonly Pick<Round, 'fault' | 'offers'>[],
  ordered: Customers['ordered'],
  resends: readonly Resend[],
): Late[] {
  const accepted = rounds.flatMap(({ fault, offers }) =>
    offers.filter((offer) => offer.accepted).map((offer) => ({ ...offer, fault: fault.name })),
  );
  const byName = new Map(accepted.map((offer, place) => [offer.name, { ...offer, place }]));
  return Object.values(ordered).flatMap(({ endpoints: [{ id, arrivals }] }) => {
    const excuses = resends
      .filter(({ endpoint }) => endpoint === id)
      .flatMap(({ deliveries, at }) => Array<number>(deliveries).fill(at));
    const arrived = [...arrivals.keys()].flatMap((name) => byName.get(name) ?? []);
    return arrived.flatMap(({ name, way, fault, place, offeredAt }, index) => {
      const before = arrived[index - 1];
      if (!before || before.place < place) return [];
      const { firstAt } = arrivals.get(name);
      const excuse = excuses.findIndex((at) => offeredAt < at && at < firstAt + LOGGING_MS);
      if (excuse >= 0) excuses.splice(excuse, 1);
      return { event: name, way, fault, after: before.name, from_log: excuse >= 0 };
    });
  });
}
