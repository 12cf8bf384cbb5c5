import { Button, Group } from '@mantine/core';
import { Repeat } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useDismissed } from '../../ui/dismissed';
import { Notice } from '../../ui/notice';
import { useIsSecretShown } from '../../ui/secret-dialog';
import { DAY } from '../../ui/wording';
import type { Offered } from '../endpoint';
import { useJobs } from './endpoint-jobs';
import { howMany, useReplayCount } from './replay-count';
import { ReplayDialog } from './replay-dialog';

/** Long enough to set a receiver up. Afterwards a replay does the same. */
const OFFERED_MS = 7 * DAY;

/** On a new endpoint's page, until it has had a replay or the reader declines. */
export function BackfillOffer(props: Offered): ReactNode {
  const { endpoint, offer } = props;
  const [isAsking, setAsking] = useState(false);
  const dismissed = useDismissed();
  const isSecretShown = useIsSecretShown();
  const replays = useJobs(endpoint, 'replay');
  const name = `${endpoint.id} ${endpoint.created_at}`;
  // An admin's replay leaves the owner's personal events, which the owner is then still offered.
  const isUndone = replays?.every(({ state, counts }) => state !== 'running' && counts.withheld);
  const isNew = Date.now() - Date.parse(endpoint.created_at) < OFFERED_MS && isUndone;
  const isOffered = isNew && !offer.replay_refusal && !dismissed.has(name);
  const found = useReplayCount(
    endpoint,
    isOffered ? { until: endpoint.created_at } : undefined,
  ).data;
  return (
    <>
      {isOffered && !isSecretShown && !!found?.total && (
        <Notice
          tone="info"
          title={`${howMany(found, 'earlier event')} can be sent to this endpoint`}
          text="It gets only new events unless you ask. First set up your server, and send a test: this offer stays here meanwhile."
        >
          <Group gap="xs" mt={4}>
            <Button size="xs" leftSection={<Repeat size={14} />} onClick={() => setAsking(true)}>
              Send earlier events
            </Button>
            <Button size="xs" variant="default" onClick={() => dismissed.add(name)}>
              No, thanks
            </Button>
          </Group>
        </Notice>
      )}
      {isAsking && <ReplayDialog {...props} isBackfill onClose={() => setAsking(false)} />}
    </>
  );
}
