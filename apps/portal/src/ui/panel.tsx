import { Box, Group, Text, Title } from '@mantine/core';
import type { ReactNode } from 'react';
import classes from './ui.module.css';

interface Props {
  readonly title?: string;
  readonly hint?: string;
  readonly actions?: ReactNode;
  /** The content reaches the edges, as a table does. */
  readonly flush?: boolean;
  readonly children: ReactNode;
}

export function Panel({ title, hint, actions, flush, children }: Props): ReactNode {
  return (
    <section className={classes.panel}>
      {title && (
        <Group justify="space-between" gap="xs" px="md" mt="sm" mih={30}>
          <div>
            <Title order={2}>{title}</Title>
            {hint && <Text c="dimmed">{hint}</Text>}
          </div>
          {actions}
        </Group>
      )}
      <Box p={flush ? 0 : 'md'} pt={title && !flush ? 'sm' : undefined}>
        {children}
      </Box>
    </section>
  );
}
