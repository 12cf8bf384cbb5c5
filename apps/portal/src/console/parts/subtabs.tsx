import type { ComponentProps, ReactNode } from 'react';
import { Tabs } from '../../ui/tabs';
import classes from '../console.module.css';

/** The parts of one page, under its heading. */
export function Subtabs(props: ComponentProps<typeof Tabs>): ReactNode {
  return (
    <div className={classes.subtabs}>
      <Tabs {...props} />
    </div>
  );
}
