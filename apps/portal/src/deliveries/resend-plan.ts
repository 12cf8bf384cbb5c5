import { LIVE_MS, useRead } from '../api/hooks';
import type { Delivery, Endpoint } from '../api/types';
import { useOffer } from '../endpoints/endpoint';

/** What will get a delivery's event to its endpoint, or why nothing will just now. */
export interface ResendPlan {
  readonly text?: string;
  /** A retry is of the same delivery, in place of any that waits. A redelivery is a copy. */
  readonly action?: { readonly how: 'retry' | 'redeliver'; readonly label: string };
  /** The endpoint has had the event, so the action is not the main one. */
  readonly repeats?: boolean;
  /** To another delivery, or else to the endpoint's page. */
  readonly link?: { readonly label: string; readonly deliveryId?: string };
}

interface Surroundings {
  readonly endpoint: Endpoint;
  /** The other deliveries of the event to the endpoint. */
  readonly others: readonly Delivery[];
  readonly pace: number | null;
}

const LIST = 'GET /v1/workspaces/{ws}/deliveries';
const LARGEST_PAGE = 250;
/** Under a slower rate limit, a retry joins the back of the queue. */
const SLOWEST_RATE_FOR_FIRST = 0.1;

const isUnfinished = ({ state }: Delivery): boolean =>
  state === 'pending' || state === 'delivering' || state === 'failed';

function whyNothingGoes(endpoint: Endpoint): ResendPlan | undefined {
  const link = { label: 'Go to the endpoint' };
  if (endpoint.status === 'disabled')
    return { text: 'Nothing can be sent while the endpoint is off. Turn it on first.', link };
  if ((endpoint.blocked_by ?? 'paused') !== 'paused')
    return { text: 'Nothing can be sent while the endpoint is blocked. Its page says why.', link };
  if (endpoint.suspended_by === 'endpoint')
    return { text: 'Nothing is sent while the endpoint is suspended. Resume it first.', link };
  if (endpoint.suspended_by) return { text: 'Nothing is sent until the provider resumes sending.' };
  return undefined;
}

function behind({ held_up_by: stuck }: Endpoint, { id }: Delivery): ResendPlan | undefined {
  if (!stuck || stuck.id === id) return undefined;
  return {
    text: 'This endpoint receives events in order, and the one at the front keeps failing. Nothing else goes until it is through.',
    link: { label: 'Open the delivery at the front', deliveryId: stuck.id },
  };
}

function retryPlan({ state }: Delivery, { endpoint: { ordered }, pace }: Surroundings): ResendPlan {
  const isSlow = (pace ?? Infinity) < SLOWEST_RATE_FOR_FIRST;
  const retry = (label: string, text?: string): ResendPlan => ({
    action: { how: 'retry', label },
    text,
  });
  const inTurn = ordered || isSlow ? 'It goes in its turn, after any events that wait.' : undefined;
  if (state === 'pending') return inTurn ? { text: inTurn } : retry('Send now');
  if (state !== 'failed') return retry('Redeliver', inTurn);
  return isSlow && !ordered ? retry('Retry', inTurn) : retry('Retry now');
}

function planFor(delivery: Delivery, surroundings: Surroundings): ResendPlan {
  const { endpoint, others } = surroundings;
  if (delivery.state === 'delivering')
    return { text: 'It is being sent. Your server has not answered yet.' };
  const underWay = !isUnfinished(delivery) && others.find(isUnfinished);
  if (underWay) {
    const link = { label: 'Open that delivery', deliveryId: underWay.id };
    return { text: 'Another delivery of this event is on its way.', link };
  }
  const hasArrived =
    delivery.made_good_by !== null ||
    [delivery, ...others].some(({ state }) => state === 'succeeded');
  const obstacle = whyNothingGoes(endpoint) ?? behind(endpoint, delivery);
  if (obstacle) return hasArrived && !isUnfinished(delivery) ? {} : obstacle;
  if (!hasArrived) return retryPlan(delivery, surroundings);
  const action = isUnfinished(delivery)
    ? retryPlan(delivery, surroundings).action
    : ({ how: 'redeliver', label: 'Send again' } as const);
  const text = 'Your server has had this event. Sent again, it arrives a second time.';
  return { action, text, repeats: true };
}

/** Undefined until it is known, so that nothing is offered on a guess. */
export function useResendPlan(delivery: Delivery, endpoint: Endpoint): ResendPlan | undefined {
  const query = { endpoint_id: endpoint.id, event_id: delivery.event_id, limit: LARGEST_PAGE };
  const ofEvent = useRead(LIST, { query }, { refreshMs: LIVE_MS }).data;
  // Two first deliveries are of two events, which had the same id at different times.
  const others = ofEvent?.data.filter(
    ({ id, redelivery }) => id !== delivery.id && (redelivery || delivery.redelivery),
  );
  const offer = useOffer(endpoint.id).data;
  return others && offer && planFor(delivery, { endpoint, others, pace: offer.pace });
}
