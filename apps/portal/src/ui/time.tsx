import { useForceUpdate, useInterval } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { dateAndTime, fromNow } from './wording';

export function Time({ at }: { at: string }): ReactNode {
  useInterval(useForceUpdate(), 10_000, { autoInvoke: true });
  return (
    <time dateTime={at} title={dateAndTime(at)}>
      {fromNow(at, Date.now())}
    </time>
  );
}
