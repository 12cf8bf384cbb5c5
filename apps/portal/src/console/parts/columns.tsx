import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Column } from '../../ui/data-table';
import { ExactTime } from '../../ui/values';
import { figure } from '../../ui/wording';

export const timeColumn = <T,>(title: string, timeOf: (row: T) => string): Column<T> => ({
  title,
  width: 205,
  wideOnly: true,
  cell: (row) => <ExactTime at={timeOf(row)} />,
});

export const numberColumn = <T,>(
  title: string,
  amountOf: (row: T) => number,
  look: Partial<Column<T>> = {},
): Column<T> => ({
  title,
  width: 128,
  atEnd: true,
  cell: (row) => <Text style={{ whiteSpace: 'nowrap' }}>{figure(amountOf(row))}</Text>,
  ...look,
});

/** In a row's first cell, for what a phone has no column for. */
export function OnPhone({ children }: { children: ReactNode }): ReactNode {
  return (
    <Text hiddenFrom="sm" c="dimmed" size="xs" lineClamp={3}>
      {children}
    </Text>
  );
}
