import { ActionIcon, Button, Group, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { randomId } from '@mantine/hooks';
import { Plus, X } from 'lucide-react';
import { useRef, type ReactNode } from 'react';
import { useChange } from '../../api/change';
import { VERBATIM } from '../parts/filters';
import { FormDialog } from '../parts/form-dialog';
import { CHANGE_WORKSPACE, type EditProps } from './settings-dialogs';

interface Entry {
  readonly key: string;
  readonly name: string;
  readonly value: string;
}

const entryOf = ([name, value]: [string, string]): Entry => ({ key: randomId(), name, value });

function faultInName(name: string, { entries }: { entries: Entry[] }, path: string): string | null {
  const index = Number(path.split('.')[1]);
  if (!name.trim()) return entries[index]?.value ? 'Enter a name' : null;
  const first = entries.findIndex((entry) => entry.name.trim() === name.trim());
  return first < index ? 'Is given twice' : null;
}

export function MetadataDialog({ workspace, onClose }: EditProps): ReactNode {
  const saved = Object.entries(workspace.metadata);
  const form = useForm({
    initialValues: { entries: saved.length > 0 ? saved.map(entryOf) : [entryOf(['', ''])] },
    validate: { entries: { name: faultInName } },
  });
  const addButton = useRef<HTMLButtonElement>(null);
  const save = useChange(CHANGE_WORKSPACE, {
    subject: 'The metadata',
    verb: 'saved',
    onDone: onClose,
  });
  const { entries } = form.values;
  const submit = (): void => {
    const named = entries.filter(({ name }) => name.trim());
    save.submit({
      metadata: Object.fromEntries(named.map(({ name, value }) => [name.trim(), value])),
    });
  };
  const remove = (index: number): void => {
    form.removeListItem('entries', index);
    addButton.current?.focus();
  };
  return (
    <FormDialog
      title="Edit metadata"
      text="Your own labels for this workspace. Lists can be filtered by them."
      action="Save"
      size="lg"
      form={form}
      change={save}
      onConfirm={submit}
      onClose={onClose}
    >
      {entries.map(({ key, name }, index) => (
        <Group key={key} gap="xs" align="flex-start" wrap="nowrap">
          <TextInput
            aria-label={`Name ${index + 1}`}
            placeholder="Name"
            flex={2}
            autoFocus={!name}
            data-autofocus={index === 0 || undefined}
            {...VERBATIM}
            {...form.getInputProps(`entries.${index}.name`)}
          />
          <TextInput
            aria-label={`Value ${index + 1}`}
            placeholder="Value"
            flex={3}
            {...VERBATIM}
            {...form.getInputProps(`entries.${index}.value`)}
          />
          <ActionIcon
            variant="default"
            size={36}
            aria-label={`Remove entry ${index + 1}`}
            onClick={() => remove(index)}
          >
            <X size={14} />
          </ActionIcon>
        </Group>
      ))}
      <Button
        ref={addButton}
        variant="default"
        size="xs"
        mr="auto"
        leftSection={<Plus size={14} />}
        onClick={() => form.insertListItem('entries', entryOf(['', '']))}
      >
        Add entry
      </Button>
    </FormDialog>
  );
}
