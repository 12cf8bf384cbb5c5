import type { ReactNode } from 'react';
import { useSession } from '../api/hooks';
import { CodeBlock } from '../ui/code-block';
import { Panel } from '../ui/panel';

/** Nothing, unless the provider has said what they are. */
export function SourceAddresses(): ReactNode {
  const { source_addresses: addresses } = useSession();
  if (addresses.length === 0) return null;
  return (
    <Panel
      title="Source addresses"
      hint="Requests come from these IP addresses. If you have a firewall, allow all of them."
    >
      <CodeBlock label="Source addresses" text={addresses.join('\n')} />
    </Panel>
  );
}
