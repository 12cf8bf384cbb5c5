import { useForceUpdate, useInterval } from '@mantine/hooks';
import { Fragment, type ReactNode } from 'react';
import classes from './ui.module.css';
import { dateAndTime, fromNow } from './wording';

export type Tone = 'good' | 'warn' | 'bad' | 'info' | 'idle';

export interface StatusProps {
  readonly tone: Tone;
  readonly label: string;
}

export function Status({ tone, label }: StatusProps): ReactNode {
  return <span className={`${classes.status} ${classes[tone]}`}>{label}</span>;
}

export function Time({ at }: { at: string }): ReactNode {
  useInterval(useForceUpdate(), 10_000, { autoInvoke: true });
  return (
    <time dateTime={at} title={dateAndTime(at)}>
      {fromNow(at, Date.now())}
    </time>
  );
}

export function ExactTime({ at }: { at: string }): ReactNode {
  return <time dateTime={at}>{dateAndTime(at)}</time>;
}

/** Labels with their values. One whose value is missing is left out. */
export function Facts({ of }: { of: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className={classes.facts}>
      {Object.entries(of)
        .filter(([, value]) => Boolean(value))
        .map(([label, value]) => (
          <Fragment key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}

export function Mono({ children }: { children: ReactNode }): ReactNode {
  return <span className={classes.mono}>{children}</span>;
}
