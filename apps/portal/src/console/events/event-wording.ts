import type { Schemas } from '@hookjet/api-types';
import type { StatusProps } from '../../ui/values';

export type Event = Schemas['EventView'];

export const OUTCOMES: Readonly<
  Record<Event['outcome'], StatusProps & { readonly text?: string }>
> = {
  routed: { tone: 'info', label: 'Accepted' },
  held: {
    tone: 'info',
    label: 'Held',
    text: 'It waits in its type’s collapse window, at whose end the last such event goes out.',
  },
  collapsed: {
    tone: 'idle',
    label: 'Collapsed',
    text: 'A later event with the same collapse key went out in its place.',
  },
  retracted: {
    tone: 'idle',
    label: 'Retracted',
    text: 'Its producer took it back inside its collapse window, so it was never sent.',
  },
  set_aside: {
    tone: 'bad',
    label: 'Set aside',
    text: 'It could not be processed for at least one endpoint.',
  },
  erased: { tone: 'idle', label: 'Erased', text: 'It was erased before it was routed.' },
  withdrawn: {
    tone: 'idle',
    label: 'Withdrawn',
    text: 'It was taken back, and is sent to no endpoint that had yet to get it.',
  },
};

export const WHY_NOT_SENT: Readonly<
  Record<NonNullable<Schemas['EventAtEndpoint']['reason']>, string>
> = {
  not_routed: 'The event was not routed.',
  test_event: 'The event was a test of another endpoint.',
  created_later: 'The endpoint did not exist yet.',
  not_a_recipient: 'The event does not name the endpoint’s owner as a recipient.',
  recipients_only: 'The event is for its recipients only, and this endpoint is the workspace’s.',
  filtered: 'The endpoint’s filter refused it.',
  expired: 'Any delivery has left the log, as the event is older than the endpoint’s retention.',
  not_subscribed: 'The endpoint did not take this event type at the time.',
};

export const NEEDS_NAME = 'The type is explicit, and the endpoint does not name it.';

/** Why an event that the role may read has no data. */
export function whyNoData({ outcome, erased, audience }: Event): string {
  if (erased || outcome === 'erased') return 'Its data was erased.';
  if (outcome === 'withdrawn' || outcome === 'retracted')
    return `Its data is not shown, as it was ${outcome}.`;
  return audience === 'recipients'
    ? 'It is for its recipients only. Each delivery has the body that was sent.'
    : 'Its data is no longer kept.';
}
