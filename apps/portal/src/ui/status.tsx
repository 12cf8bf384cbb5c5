import type { ReactNode } from 'react';
import classes from './ui.module.css';

export type Tone = 'good' | 'warn' | 'bad' | 'info' | 'idle';

export interface StatusProps {
  readonly tone: Tone;
  readonly label: string;
}

export function Status({ tone, label }: StatusProps): ReactNode {
  return <span className={`${classes.status} ${classes[tone]}`}>{label}</span>;
}
