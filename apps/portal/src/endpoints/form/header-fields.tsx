import { ActionIcon, Button, Group, Input, Stack, TextInput } from '@mantine/core';
import { randomId } from '@mantine/hooks';
import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { type DraftForm, keepsItsName } from './draft';
import { CODE_FIELD, SecretField } from './secret-field';

export function HeaderFields({ form }: { form: DraftForm }): ReactNode {
  const add = (): void => form.insertListItem('headers', { key: randomId(), name: '', value: '' });
  return (
    <Input.Wrapper
      label="Custom headers"
      labelElement="div"
      description="Added to every request. Values are stored encrypted and never shown again."
    >
      <Stack gap="xs" mt="xs" align="flex-start">
        {form.values.headers.map((header, index) => (
          <Group key={header.key} gap="xs" wrap="nowrap" align="flex-start" w="100%">
            <Group gap="xs" grow align="flex-start" flex={1}>
              <TextInput
                aria-label={`Header ${index + 1} name`}
                placeholder="Name"
                {...CODE_FIELD}
                {...form.getInputProps(`headers.${index}.name`)}
              />
              <SecretField
                form={form}
                isSaved={keepsItsName(header)}
                field={`headers.${index}.value`}
                aria-label={`Header ${index + 1} value`}
                placeholder="Value"
              />
            </Group>
            <ActionIcon
              variant="default"
              size={36}
              aria-label={`Remove header ${index + 1}`}
              onClick={() => form.removeListItem('headers', index)}
            >
              <X size={14} />
            </ActionIcon>
          </Group>
        ))}
        <Button variant="default" size="xs" leftSection={<Plus size={13} />} onClick={add}>
          Add header
        </Button>
      </Stack>
    </Input.Wrapper>
  );
}
