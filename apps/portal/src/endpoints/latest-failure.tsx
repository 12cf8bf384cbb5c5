import { Anchor } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { path } from '../api/request';
import type { Endpoint } from '../api/types';
import { resultOf } from '../deliveries/explanations';
import { Notice } from '../ui/notice';

/** Leads from a failing endpoint straight to the delivery that explains it. */
export function LatestFailure({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const latest = endpoint.latest_delivery;
  if (!latest?.error_code || latest.state === 'succeeded') return null;
  return (
    <Notice tone="bad" title={`The latest delivery failed: ${resultOf(latest)}`}>
      <Anchor component={Link} href={path`/endpoints/${endpoint.id}/${latest.id}`} mr="auto">
        See why, and what to do
      </Anchor>
    </Notice>
  );
}
