import { Button, Divider, Group, Table } from '@mantine/core';
import { useRef, type MouseEvent, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import type { Paged } from '../api/pages';
import { Loaded } from './loaded';
import classes from './ui.module.css';

export interface Column<T> {
  readonly title: string;
  readonly cell: (row: T) => ReactNode;
  readonly width?: number;
  /** Left out at phone width. */
  readonly wideOnly?: boolean;
  /** Left out at a tablet's width too, which is often that of a frame. */
  readonly widestOnly?: boolean;
}

interface Props<T> {
  readonly label: string;
  readonly pages: Paged<T>;
  readonly columns: readonly Column<T>[];
  /** Where a click on the row leads. One of its cells has the same link, for the keyboard. */
  readonly hrefOf?: (row: T) => string;
  readonly empty: ReactNode;
}

export function PagedTable<T extends { id: string }>(props: Props<T>): ReactNode {
  const { label, pages, columns, hrefOf, empty } = props;
  const [, navigate] = useLocation();
  const top = useRef<HTMLDivElement>(null);
  const visibleFrom = (column: Column<T>): string | undefined =>
    column.widestOnly ? 'md' : column.wideOnly ? 'sm' : undefined;
  const open = (event: MouseEvent, row: T): void => {
    const isOnLink = event.target instanceof Element && event.target.closest('a');
    if (hrefOf && !isOnLink && getSelection()?.type !== 'Range') navigate(hrefOf(row));
  };
  const table = (rows: readonly T[]): ReactNode => (
    <Table className={classes.table} aria-label={label} layout="fixed" horizontalSpacing="md">
      <Table.Thead>
        <Table.Tr>
          {columns.map((column) => (
            <Table.Th key={column.title} w={column.width} visibleFrom={visibleFrom(column)} py="xs">
              {column.title}
            </Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {rows.map((row) => (
          <Table.Tr
            key={row.id}
            className={hrefOf && classes.opens}
            onClick={(event) => open(event, row)}
          >
            {columns.map((column) => (
              <Table.Td key={column.title} visibleFrom={visibleFrom(column)} py="xs">
                {column.cell(row)}
              </Table.Td>
            ))}
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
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
      <Loaded query={pages.page}>{({ data }) => (data.length ? table(data) : empty)}</Loaded>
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
