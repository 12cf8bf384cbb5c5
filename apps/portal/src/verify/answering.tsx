import type { ReactNode } from 'react';
import { useRules } from '../api/hooks';
import type { Rules } from '../api/types';
import { Facts } from '../ui/values';
import { Panel } from '../ui/panel';
import { duration } from '../ui/wording';

function retriesOf({
  retry_delays_ms: delays,
  retry_repeats_last,
  give_up_after_ms,
}: Rules): string {
  if (delays.length === 0) return 'A failed delivery is not retried.';
  const repeat = retry_repeats_last ? ', with the last wait repeating' : '';
  const limit = give_up_after_ms ? `, for up to ${duration(give_up_after_ms)}` : '';
  return `After waits of about ${delays.map(duration).join(', ')}${repeat}${limit}.`;
}

export function Answering(): ReactNode {
  const rules = useRules();
  return (
    <Panel title="Your answer">
      <Facts
        of={{
          Success: `Any 2xx status within ${duration(rules.timeout_ms)}. Do slow work afterwards.`,
          Failure: 'Any other status, a redirect included, or no answer.',
          Retries: retriesOf(rules),
          Repeats: 'An event can arrive more than once. Remember its ID, and skip the repeat.',
        }}
      />
    </Panel>
  );
}
