import type { ReactNode } from 'react';
import { Facts, Mono } from '../../ui/values';

/** Every entry is shown, even one whose value is empty. */
export function Metadata({ of }: { of: Readonly<Record<string, string>> }): ReactNode {
  const entries = Object.entries(of).map(([name, value]): [string, ReactNode] => [
    name,
    <Mono>{value}</Mono>,
  ]);
  return <Facts of={Object.fromEntries(entries)} />;
}
