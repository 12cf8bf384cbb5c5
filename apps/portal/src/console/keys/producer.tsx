import type { ReactNode } from 'react';
import { useRead } from '../../api/hooks';

interface Origin {
  readonly producer_key_id: string | null;
  readonly source: string | null;
}

function KeyName({ id }: { id: string }): ReactNode {
  const keys = useRead('GET /v1/producer-keys', { query: { limit: 250 } }).data?.data;
  return keys?.find((key) => key.id === id)?.name ?? id;
}

/** Which of the provider's services an event came from. */
export function Producer({ of: { producer_key_id: key, source } }: { of: Origin }): ReactNode {
  if (source) return `The source “${source}”`;
  return key ? (
    <>
      The producer key “<KeyName id={key} />”
    </>
  ) : (
    'An operator key'
  );
}
