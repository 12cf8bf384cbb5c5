import type { ReactNode } from 'react';
import { useRead } from '../../api/hooks';

interface Origin {
  readonly producer_key_id: string | null;
  readonly source: string | null;
}

function Key({ id }: { id: string }): ReactNode {
  const query = { limit: 250 };
  const lists = {
    producer: useRead('GET /v1/producer-keys', { query }).data?.data,
    operator: useRead('GET /v1/operator-keys', { query }).data?.data,
  };
  for (const [kind, keys] of Object.entries(lists)) {
    const name = keys?.find((key) => key.id === id)?.name;
    if (name) return `The ${kind} key “${name}”`;
  }
  return `The key ${id}`;
}

/** Which of the provider's services an event came from. */
export function Producer({ of: { producer_key_id: key, source } }: { of: Origin }): ReactNode {
  if (source) return `The source “${source}”`;
  return key ? <Key id={key} /> : 'The root key';
}
