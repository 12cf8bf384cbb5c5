import type { Delivery } from './delivery';
import type { Decision } from './event';
import { requireShape } from './frame';
import type { EndpointUid, Stamp } from './ids';
import { deliveryOf, type DeliveryTuple, isPlain, tupleOfDelivery } from './tuples';

// A record names an event once: in its decision, or else in its first delivery. Its further
// deliveries give only that one's place among the decisions and the deliveries that are stored whole.

type FurtherDelivery = [place: number, endpoint: EndpointUid, bodyKey: string];

export type StoredDelivery = DeliveryTuple | FurtherDelivery;

type Named = Pick<Delivery, 'workspace' | 'stamp' | 'eventId' | 'eventType'>;

const namedBy = ({ workspace, acceptance, id, type }: Decision): Named => ({
  workspace,
  stamp: acceptance,
  eventId: id,
  eventType: type,
});

const isFurther = (stored: StoredDelivery): stored is FurtherDelivery =>
  Array.isArray(stored) && stored.length === 3;

/** Gives a function for each of one record's deliveries, in order. */
export function deliveryWriter(
  decisions: readonly Decision[] = [],
): (delivery: Delivery) => StoredDelivery {
  const named = decisions.map(namedBy);
  const places = new Map<Stamp, number>(named.map(({ stamp }, place) => [stamp, place]));
  return (delivery) => {
    const { workspace, stamp, eventId, eventType, endpoint, bodyKey } = delivery;
    const place = places.get(stamp);
    const event = place === undefined ? undefined : named[place];
    const isNamed =
      event?.workspace === workspace && event.eventId === eventId && event.eventType === eventType;
    if (place !== undefined && isNamed && isPlain(delivery)) return [place, endpoint, bodyKey];
    places.set(stamp, named.push(delivery) - 1);
    return tupleOfDelivery(delivery);
  };
}

/** Likewise. */
export function deliveryReader(
  decisions: readonly Decision[] = [],
): (stored: StoredDelivery) => Delivery {
  const named = decisions.map(namedBy);
  return (stored) => {
    if (!isFurther(stored)) {
      const delivery = deliveryOf(stored);
      named.push(delivery);
      return delivery;
    }
    const [place, endpoint, bodyKey] = stored;
    const event = Number.isInteger(place) ? named[place] : undefined;
    requireShape(event !== undefined, 'delivery');
    const { workspace, stamp, eventId, eventType } = event as Named;
    return deliveryOf([workspace, endpoint, stamp, eventId, eventType, bodyKey]);
  };
}
