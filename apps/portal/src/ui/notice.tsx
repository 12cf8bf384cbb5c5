import { List, Stack, Text } from '@mantine/core';
import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import type { Tone } from './values';
import classes from './ui.module.css';

const ICONS = { good: CircleCheck, warn: TriangleAlert, bad: CircleAlert, info: Info, idle: Info };

export interface Explanation {
  readonly title: string;
  readonly text?: string;
}

interface Props extends Explanation {
  readonly tone: Tone;
  readonly lines?: readonly string[];
  readonly role?: 'alert' | 'status';
  /** For the answer to what the reader just did, which may otherwise be out of sight. */
  readonly takesFocus?: boolean;
  readonly children?: ReactNode;
}

export function Notice({
  tone,
  title,
  text,
  lines = [],
  role,
  takesFocus,
  children,
}: Props): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (takesFocus) element.current?.focus();
  }, [takesFocus]);
  const Icon = ICONS[tone];
  return (
    <div
      ref={element}
      tabIndex={takesFocus ? -1 : undefined}
      className={`${classes.notice} ${classes[tone]}`}
      role={role}
    >
      <Icon size={16} />
      <Stack gap={4} flex={1} miw={0}>
        <Text fw={600}>{title}</Text>
        {text && <Text>{text}</Text>}
        {lines.length > 0 && (
          <List size="sm">
            {lines.map((line) => (
              <List.Item key={line}>{line}</List.Item>
            ))}
          </List>
        )}
        {children}
      </Stack>
    </div>
  );
}
