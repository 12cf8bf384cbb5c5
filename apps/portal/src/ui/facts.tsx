import { Fragment, type ReactNode } from 'react';
import classes from './ui.module.css';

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
