import { Anchor, Button, Stack, Text } from '@mantine/core';
import { RotateCw } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { useChange } from '../api/change';
import { LIVE_MS } from '../api/hooks';
import { reword } from '../api/site';
import { useEndpointHref } from '../api/surroundings';
import type { Delivery, Endpoint } from '../api/types';
import { useEndpoint, useMayChange } from '../endpoints/endpoint';
import { useAddress } from '../ui/address';
import { ChangeButton } from '../ui/change-button';
import { ChangeNotice } from '../ui/change-notice';
import { Notice } from '../ui/notice';
import { toast } from '../ui/toast';
import { resultOf } from './explanations';
import { type ResendPlan, useResendPlan } from './resend-plan';

interface Props {
  readonly base: string;
  readonly delivery: Delivery;
}

const RETRY = 'POST /v1/workspaces/{ws}/deliveries/{id}/retry';
const ON_ITS_WAY = 'The event is on its way';

/** Whether the attempt of this number, which the reader asked for, is still to end. */
const awaits = ({ state, attempt_count }: Delivery, attempt: number): boolean =>
  state === 'pending' || state === 'delivering' || (state === 'failed' && attempt_count < attempt);

function Outcome({ delivery, attempt }: { delivery: Delivery; attempt: number }): ReactNode {
  if (delivery.state === 'succeeded')
    return <Notice role="status" tone="good" title="The event got through" />;
  if (awaits(delivery, attempt)) return <Notice role="status" tone="info" title={ON_ITS_WAY} />;
  if (delivery.attempt_count < attempt) return null;
  return <Notice role="status" tone="bad" title={`It failed again: ${resultOf(delivery)}`} />;
}

function Advice({ base, delivery, plan: { text, link } }: Props & { plan: ResendPlan }): ReactNode {
  const endpointHref = useEndpointHref(delivery.endpoint_id);
  const { at } = useAddress();
  return (
    <Text c="dimmed">
      {text && reword(text)}{' '}
      {link && (
        <Anchor
          component={Link}
          underline="always"
          href={link.deliveryId ? at(`${base}/${link.deliveryId}`) : endpointHref}
        >
          {link.label}
        </Anchor>
      )}
    </Text>
  );
}

function Offer({ base, delivery, endpoint }: Props & { endpoint: Endpoint }): ReactNode {
  const [, navigate] = useLocation();
  const { at } = useAddress();
  const plan = useResendPlan(delivery, endpoint);
  const [asked, setAsked] = useState<number>();
  const [wantsCopy, setWantsCopy] = useState(false);
  const of = { path: { id: delivery.id }, subject: 'The event' };
  const outcome = useRef<HTMLDivElement>(null);
  const announce = (): void => toast(`${ON_ITS_WAY}.`);
  const retry = useChange(RETRY, {
    ...of,
    verb: 'queued for sending',
    announce: (_, isShown) => isShown || announce(),
    onDone: ({ attempt_number }) => {
      setAsked(attempt_number);
      // The button is about to go.
      outcome.current?.focus();
    },
    onRefused: ({ code }) => {
      if (code !== 'DELIVERY_NOT_REPLAYABLE') return false;
      toast('The event has just got through by itself.');
      return true;
    },
  });
  const redeliver = useChange('POST /v1/workspaces/{ws}/deliveries/{id}/redeliver', {
    ...of,
    verb: 'queued again',
    announce,
    onDone: ({ id }) => navigate(at(`${base}/${id}`)),
  });
  if (!plan) return null;
  const { action, repeats } = plan;
  const icon = <RotateCw size={14} />;
  const sender = (label: string): ReactNode =>
    action?.how === 'retry' ? (
      <ChangeButton leftSection={icon} change={retry} body={{ if_missing: true }}>
        {label}
      </ChangeButton>
    ) : (
      <ChangeButton leftSection={icon} change={redeliver}>
        {label}
      </ChangeButton>
    );
  const isOffered = action && !(asked !== undefined && awaits(delivery, asked));
  return (
    <>
      {isOffered && !repeats && sender(action.label)}
      {/* It takes the main action's place when the event arrives, so a late click must send nothing. */}
      {isOffered && repeats && (
        <Button
          variant="default"
          leftSection={icon}
          aria-expanded={wantsCopy}
          onClick={() => setWantsCopy(!wantsCopy)}
        >
          {action.label}
        </Button>
      )}
      <Stack ref={outcome} tabIndex={-1} gap="xs" w="100%">
        <ChangeNotice change={retry} />
        <ChangeNotice change={redeliver} />
        {asked !== undefined && <Outcome delivery={delivery} attempt={asked} />}
        {plan.text && <Advice base={base} delivery={delivery} plan={plan} />}
        {isOffered && repeats && wantsCopy && <div>{sender('Send a second copy')}</div>}
      </Stack>
    </>
  );
}

/** For a row that wraps: the one action, and on a line of its own what the reader should know. */
export function Resend(props: Props): ReactNode {
  const endpoint = useEndpoint(props.delivery.endpoint_id, { refreshMs: LIVE_MS }).data;
  const mayChange = useMayChange(endpoint, RETRY);
  if (!endpoint || !mayChange || props.delivery.erased || props.delivery.withdrawn) return null;
  return <Offer {...props} endpoint={endpoint} />;
}
