import { Button, Divider, Group } from '@mantine/core';
import { useRef, type ReactNode } from 'react';
import type { Paged } from '../api/pages';
import { DataTable, type TableProps } from './data-table';
import { Loaded } from './loaded';

interface Props<T> extends TableProps<T> {
  readonly pages: Paged<T>;
  readonly empty: ReactNode;
}

export function PagedTable<T extends object>({ pages, empty, ...table }: Props<T>): ReactNode {
  const top = useRef<HTMLDivElement>(null);
  // Not `disabled`, which would drop the keyboard's focus while a page loads.
  const turner = (name: string, turn: (() => void) | undefined): ReactNode => (
    <Button
      variant="default"
      size="xs"
      aria-disabled={!turn}
      data-disabled={!turn || undefined}
      onClick={() => {
        turn?.();
        if (turn) top.current?.scrollIntoView({ block: 'nearest' });
      }}
    >
      {name}
    </Button>
  );
  const hasPages = pages.previous ?? pages.page.data?.next_cursor;
  return (
    <>
      <div ref={top} />
      <Loaded query={pages.page}>
        {({ data }) => (data.length ? <DataTable rows={data} {...table} /> : empty)}
      </Loaded>
      {hasPages && (
        <>
          <Divider color="var(--line)" />
          <Group justify="flex-end" gap="xs" px="md" py="xs">
            {turner('Previous', pages.previous)}
            {turner('Next', pages.next)}
          </Group>
        </>
      )}
    </>
  );
}
