import type { Schemas } from '@hookjet/api-types';
import { Anchor } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { LIVE_MS, useRead } from '../api/hooks';
import { reword } from '../api/site';
import type { Delivery } from '../api/types';
import { useAddress } from '../ui/address';
import { Notice } from '../ui/notice';
import { Time } from '../ui/values';
import { dateAndTime } from '../ui/wording';
import { explainFailure, GIVEN_UP, WAITING } from './explanations';

export function useDelivery(id: string): UseQueryResult<Schemas['DeliveryDetail']> {
  return useRead(
    'GET /v1/workspaces/{ws}/deliveries/{id}',
    { path: { id } },
    { refreshMs: (delivery) => (delivery?.state === 'succeeded' ? 10 * LIVE_MS : LIVE_MS / 2) },
  );
}

export function nextAttempt(delivery: Delivery): ReactNode {
  if (delivery.dead_reason) return GIVEN_UP[delivery.dead_reason];
  if (delivery.waiting_for) return WAITING[delivery.waiting_for];
  const at = delivery.next_attempt_at;
  return (
    at && (
      <>
        {dateAndTime(at)} (<Time at={at} />)
      </>
    )
  );
}

function MadeGood({ base, by }: { base: string; by: string }): ReactNode {
  const text = 'Another delivery of this event to this endpoint succeeded, so nothing is missing.';
  return (
    <Notice tone="good" title="Made good: this event got through later" text={text}>
      <Anchor component={Link} href={useAddress().at(`${base}/${by}`)} mr="auto">
        See the delivery that succeeded
      </Anchor>
    </Notice>
  );
}

function Why({ delivery }: { delivery: Delivery }): ReactNode {
  if (delivery.erased) {
    const text = 'Its body and the replies to it are gone for good, so it cannot be sent again.';
    return <Notice tone="idle" title="This event’s content was erased" text={text} />;
  }
  if (delivery.withdrawn) {
    const text =
      delivery.state === 'succeeded' || delivery.made_good_by
        ? 'Its sender took it back after this endpoint had received it. Check whether your system acted on it.'
        : 'Its sender took it back, so it will not be sent.';
    return <Notice tone="idle" title="This event was withdrawn" text={reword(text)} />;
  }
  if (delivery.made_good_by) return null;
  if (delivery.state === 'cancelled') {
    const text =
      'Once it receives events again, redeliver this one, or recover all that it missed.';
    return <Notice tone="idle" title="The endpoint was off or blocked" text={text} />;
  }
  if (!delivery.error_code || delivery.state === 'succeeded') return null;
  const tone = delivery.state === 'dead' ? 'bad' : 'warn';
  return <Notice tone={tone} {...explainFailure(delivery.error_code, delivery.error_detail)} />;
}

/** Why it did not simply succeed. Another delivery opens one level below `base`. */
export function DeliveryNotices({
  base,
  delivery,
}: {
  base: string;
  delivery: Delivery;
}): ReactNode {
  return (
    <>
      {delivery.made_good_by && <MadeGood base={base} by={delivery.made_good_by} />}
      <Why delivery={delivery} />
    </>
  );
}
