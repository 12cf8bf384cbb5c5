import { Table, type BoxProps, Text, VisuallyHidden } from '@mantine/core';
import type { MouseEvent, ReactNode } from 'react';
import { useLocation } from 'wouter';
import classes from './ui.module.css';

export interface Column<T> {
  readonly title: string;
  readonly cell: (row: T) => ReactNode;
  readonly width?: number | `${number}%`;
  /** For numbers, and for a row's buttons. */
  readonly atEnd?: boolean;
  /** Its title is only for screen readers. */
  readonly untitled?: boolean;
  /** Left out at phone width. */
  readonly wideOnly?: boolean;
  /** Left out at a tablet's width too, which is often that of a frame. */
  readonly widestOnly?: boolean;
}

export interface TableProps<T> {
  readonly label: string;
  readonly columns: readonly Column<T>[];
  /** Where a click on the row leads. One of its cells has the same link, for the keyboard. */
  readonly hrefOf?: (row: T) => string;
  /** For rows that have no `id`, or may share one. */
  readonly keyOf?: (row: T) => string;
}

function lookOf<T>({ widestOnly, wideOnly, atEnd }: Column<T>): BoxProps {
  const visibleFrom = widestOnly ? 'md' : wideOnly ? 'sm' : undefined;
  return { visibleFrom, ta: atEnd ? 'end' : undefined, py: 'xs' };
}

export function DataTable<T extends object>(
  props: TableProps<T> & { rows: readonly T[] },
): ReactNode {
  const { label, rows, columns, hrefOf, keyOf } = props;
  const [, navigate] = useLocation();
  const open = (event: MouseEvent, row: T): void => {
    const isOnControl = event.target instanceof Element && event.target.closest('a, button');
    if (hrefOf && !isOnControl && getSelection()?.type !== 'Range') navigate(hrefOf(row));
  };
  return (
    <Table className={classes.table} aria-label={label} layout="fixed" horizontalSpacing="md">
      <Table.Thead>
        <Table.Tr>
          {columns.map((column) => (
            <Table.Th key={column.title} w={column.width} {...lookOf(column)}>
              {column.untitled ? <VisuallyHidden>{column.title}</VisuallyHidden> : column.title}
            </Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {rows.map((row, index) => (
          <Table.Tr
            key={keyOf?.(row) ?? ('id' in row ? String(row.id) : index)}
            className={hrefOf && classes.opens}
            onClick={(event) => open(event, row)}
          >
            {columns.map((column) => (
              <Table.Td key={column.title} {...lookOf(column)}>
                {column.cell(row)}
              </Table.Td>
            ))}
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}

export function TwoLines({ first, second }: { first: ReactNode; second: ReactNode }): ReactNode {
  return (
    <>
      <Text truncate>{first}</Text>
      <Text truncate c="dimmed" size="xs">
        {second}
      </Text>
    </>
  );
}
