import { indentJson } from '@hookjet/text';
import { Accordion, Button, SimpleGrid, Stack, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { BookOpen, Download } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { type TypeTexts, useCatalog, useTypeTexts } from '../api/catalog';
import { useInWorkspace } from '../api/hooks';
import { requestText } from '../api/request';
import type { EventType } from '../api/types';
import { CodeBlock } from '../ui/code-block';
import { Empty } from '../ui/empty';
import { Loaded } from '../ui/loaded';
import { Page } from '../ui/page';
import { Panel } from '../ui/panel';
import { toastError } from '../ui/toast';
import { groupsOf } from './groups';
import { Marks } from './marks';

function download(name: string, json: string): void {
  const file = new Blob([indentJson(json)], { type: 'application/json' });
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

function Details({ type, example, schema }: TypeTexts & { type: EventType }): ReactNode {
  const { collapse_window, deprecated, explicit } = type;
  const block = (label: string, text: string | undefined): ReactNode =>
    text && <CodeBlock captioned label={label} text={text} language="json" />;
  return (
    <Stack gap="sm">
      {deprecated && <Text>This type is being retired, so build nothing new on it.</Text>}
      {explicit && (
        <Text>
          An endpoint gets this type only if it is chosen by name. “All event types” and patterns
          leave it out.
        </Text>
      )}
      {collapse_window && (
        <Text>Events about one thing within {collapse_window} arrive as one, the latest.</Text>
      )}
      <SimpleGrid cols={{ base: 1, sm: example && schema ? 2 : 1 }}>
        {block('Example data', example)}
        {block('JSON Schema', schema)}
        {!example && !schema && <Text c="dimmed">This type has no example or schema.</Text>}
      </SimpleGrid>
    </Stack>
  );
}

function Opened({ type }: { type: EventType }): ReactNode {
  return (
    <Loaded query={useTypeTexts(type.name)}>{(texts) => <Details type={type} {...texts} />}</Loaded>
  );
}

function Types({ types }: { types: readonly EventType[] }): ReactNode {
  const groups = groupsOf(types);
  const [open, setOpen] = useState(groups[0]?.types.slice(0, 1).map(({ name }) => name) ?? []);
  if (types.length === 0) {
    const text = 'Events of any type may be sent. The delivery log shows those that you receive.';
    return (
      <Panel flush>
        <Empty icon={BookOpen} title="No event types are listed" text={text} />
      </Panel>
    );
  }
  return groups.map(({ heading, types: members }) => (
    <Panel key={heading} flush title={heading ?? undefined}>
      <Accordion multiple order={heading ? 3 : 2} value={open} onChange={setOpen} mb={-1}>
        {members.map((type) => (
          <Accordion.Item key={type.name} value={type.name}>
            <Accordion.Control>
              <Text span display="block" fw={550}>
                {type.name}
                <Marks {...type} />
              </Text>
              <Text span display="block" c="dimmed">
                {type.description}
              </Text>
            </Accordion.Control>
            <Accordion.Panel>{open.includes(type.name) && <Opened type={type} />} </Accordion.Panel>
          </Accordion.Item>
        ))}
      </Accordion>
    </Panel>
  ));
}

export function CatalogPage(): ReactNode {
  const catalog = useCatalog();
  const parts = useInWorkspace()({});
  const save = useMutation({
    mutationFn: async () =>
      download(
        'webhooks.openapi.json',
        await requestText('GET /v1/workspaces/{ws}/event-types/openapi', parts),
      ),
  });
  const button = (
    <Button
      variant="default"
      leftSection={<Download size={14} />}
      loading={save.isPending}
      onClick={() => save.mutate(undefined, { onError: toastError })}
    >
      Download OpenAPI
    </Button>
  );
  return (
    <Page
      title="Event catalog"
      hint="The events that an endpoint can subscribe to, and the data that each carries."
      actions={Boolean(catalog.data?.length) && button}
    >
      <Loaded query={catalog}>{(types) => <Types types={types} />}</Loaded>
    </Page>
  );
}
