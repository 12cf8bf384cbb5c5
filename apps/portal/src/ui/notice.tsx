import { Stack, Text } from '@mantine/core';
import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Tone } from './values';
import classes from './ui.module.css';

const ICONS = { good: CircleCheck, warn: TriangleAlert, bad: CircleAlert, info: Info, idle: Info };

export interface Explanation {
  readonly title: string;
  readonly text?: string;
}

interface Props extends Explanation {
  readonly tone: Tone;
  readonly role?: 'alert' | 'status';
  readonly children?: ReactNode;
}

export function Notice({ tone, title, text, role, children }: Props): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div className={`${classes.notice} ${classes[tone]}`} role={role}>
      <Icon size={16} />
      <Stack gap={4} flex={1} miw={0}>
        <Text fw={600}>{title}</Text>
        {text && <Text>{text}</Text>}
        {children}
      </Stack>
    </div>
  );
}
