import { Group, Text, ThemeIcon } from '@mantine/core';
import { Webhook } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Branding } from '../api/types';

export function Brand({ branding }: { branding: Branding }): ReactNode {
  const [logoBroken, setLogoBroken] = useState(false);
  return (
    <Group gap={10} wrap="nowrap" miw={0}>
      {branding.logo_url && !logoBroken ? (
        <img src={branding.logo_url} alt="" height={28} onError={() => setLogoBroken(true)} />
      ) : (
        <ThemeIcon size={28}>
          <Webhook size={17} />
        </ThemeIcon>
      )}
      <Text fw={650} size="md" truncate>
        {branding.name}
      </Text>
    </Group>
  );
}
