import type { Schemas } from '@hookjet/api-types';
import { SegmentedControl, SimpleGrid, Tabs } from '@mantine/core';
import type { ReactNode } from 'react';
import { useRead, useRules } from '../api/hooks';
import { path } from '../api/request';
import { EndpointName, WithEndpoint } from '../endpoints/endpoint';
import { useAddress } from '../ui/address';
import { CodeBlock } from '../ui/code-block';
import { Loaded } from '../ui/loaded';
import { Page } from '../ui/page';
import { Panel } from '../ui/panel';
import { headerLines } from '../ui/wording';
import { Answering } from './answering';
import { SourceAddresses } from './source-addresses';

type Verification = Schemas['VerificationView'];

const ALGORITHMS = [
  { value: 'hmac', label: 'Shared secret' },
  { value: 'ed25519', label: 'Ed25519' },
];

function Guide({ verification }: { verification: Verification }): ReactNode {
  const { node, python, headers, signed_content } = verification;
  return (
    <>
      <Panel>
        <Tabs defaultValue="node" mt={-8} color="var(--accent)">
          <Tabs.List mb="md" aria-label="Language">
            <Tabs.Tab value="node">Node</Tabs.Tab>
            <Tabs.Tab value="python">Python</Tabs.Tab>
          </Tabs.List>
          <Tabs.Panel value="node">
            <CodeBlock tall label="Node code" language="javascript" text={node} />
          </Tabs.Panel>
          <Tabs.Panel value="python">
            <CodeBlock tall label="Python code" language="python" text={python} />
          </Tabs.Panel>
        </Tabs>
      </Panel>
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <Panel title="The request">
          <SimpleGrid spacing="sm">
            <CodeBlock captioned label="Headers" text={headerLines(headers)} />
            <CodeBlock captioned label="What is signed" text={signed_content} />
          </SimpleGrid>
        </Panel>
        <Answering />
      </SimpleGrid>
      <SourceAddresses />
    </>
  );
}

export function VerifyPage({ endpointId }: { endpointId?: string }): ReactNode {
  const { ed25519 } = useRules();
  const address = useAddress();
  const signature = ed25519 && address.get('signature') === 'ed25519' ? 'ed25519' : 'hmac';
  const verification = useRead(
    'GET /v1/workspaces/{ws}/verification-code',
    { query: endpointId ? { endpoint_id: endpointId } : { signature } },
    { keep: true },
  );
  const picker = (
    <SegmentedControl
      aria-label="Signature"
      data={ALGORITHMS}
      value={signature}
      onChange={(value) => address.set({ signature: value })}
    />
  );
  const guide = <Loaded query={verification}>{(data) => <Guide verification={data} />}</Loaded>;
  return (
    <Page
      title="Verify requests"
      hint="Anyone can call your URL. Check each request’s signature before you trust it."
      back={
        endpointId
          ? { href: path`/endpoints/${endpointId}`, label: <EndpointName id={endpointId} /> }
          : undefined
      }
      actions={!endpointId && ed25519 && picker}
    >
      {endpointId ? <WithEndpoint id={endpointId}>{() => guide}</WithEndpoint> : guide}
    </Page>
  );
}
