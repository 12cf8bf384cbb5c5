import { SimpleGrid, Stack, Text, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { useRules, useSession } from '../../api/hooks';
import { CodeBlock } from '../../ui/code-block';
import { Panel } from '../../ui/panel';
import type { DraftForm } from './draft';

export function DestinationFields({ form }: { form: DraftForm }): ReactNode {
  const rules = useRules();
  const { source_addresses: sources } = useSession();
  const address = `A public ${rules.https_only ? 'HTTPS ' : ''}address that accepts POST requests.`;
  const challenge = ' It must be running now: saving sends it a challenge, which it has to echo.';
  return (
    <Panel title="Destination">
      <Stack gap="sm">
        <TextInput
          label="URL"
          description={address + (rules.verify_url ? challenge : '')}
          placeholder="https://example.com/webhooks"
          type="url"
          required
          {...form.getInputProps('url')}
        />
        <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
          <TextInput label="Name" required={rules.require_name} {...form.getInputProps('name')} />
          <TextInput label="Description" {...form.getInputProps('description')} />
        </SimpleGrid>
        {sources.length > 0 && (
          <div>
            <Text c="dimmed" size="xs" mb={4}>
              If you have a firewall, allow the addresses that requests come from:
            </Text>
            <CodeBlock label="Source addresses" text={sources.join('\n')} />
          </div>
        )}
      </Stack>
    </Panel>
  );
}
