import { Stack, Text, ThemeIcon, Title } from '@mantine/core';
import type { LucideIcon } from 'lucide-react';
import { type ReactNode, useContext } from 'react';
import { HasTitle } from './page';

interface Props {
  readonly icon: LucideIcon;
  readonly title: string;
  readonly text: string;
  readonly children?: ReactNode;
}

export function Empty({ icon: Icon, title, text, children }: Props): ReactNode {
  const level = useContext(HasTitle) ? 2 : 1;
  return (
    <Stack align="center" ta="center" gap={6} px="md" py={48}>
      <ThemeIcon variant="default" size={40} radius="xl" mb={6} c="dimmed">
        <Icon size={18} />
      </ThemeIcon>
      <Title order={level}>{title}</Title>
      <Text c="dimmed" maw={420} mb={children ? 'sm' : 0}>
        {text}
      </Text>
      {children}
    </Stack>
  );
}
