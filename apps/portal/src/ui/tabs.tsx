import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import classes from './tabs.module.css';

export interface Tab {
  readonly href: string;
  readonly label: string;
}

interface Props {
  readonly label: string;
  readonly tabs: readonly Tab[];
}

/** Links to the pages of a section. The current one is the longest that the address starts with. */
export function Tabs({ label, tabs }: Props): ReactNode {
  const [location] = useLocation();
  const [current] = tabs
    .filter(({ href }) => `${location}/`.startsWith(`${href}/`))
    .sort((one, other) => other.href.length - one.href.length);
  return (
    <nav className={classes.tabs} aria-label={label}>
      {tabs.map((tab) => (
        <Link
          key={tab.href}
          href={tab.href}
          className={classes.tab}
          aria-current={tab === current ? 'page' : undefined}
        >
          {tab.label}
        </Link>
      ))}
    </nav>
  );
}
