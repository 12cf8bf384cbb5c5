import type { ReactNode } from 'react';
import type { EventType } from '../api/types';
import { Status } from '../ui/values';

/** Follows a type's name. */
export function Marks({
  deprecated,
  explicit,
}: Pick<EventType, 'deprecated' | 'explicit'>): ReactNode {
  return (
    <>
      {deprecated && (
        <>
          {' '}
          <Status tone="warn" label="Deprecated" />
        </>
      )}
      {explicit && (
        <>
          {' '}
          <Status tone="info" label="Only by name" />
        </>
      )}
    </>
  );
}
