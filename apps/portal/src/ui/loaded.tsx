import { Box, Button, Skeleton, Stack } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import { CloudOff, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { ApiError } from '../api/request';
import { Empty } from './empty';
import { Notice } from './notice';

interface Props<T> {
  readonly query: UseQueryResult<T>;
  readonly children: (data: T) => ReactNode;
}

/** The loading and error states of a read. What was loaded stays up while a refresh fails. */
export function Loaded<T>({ query, children }: Props<T>): ReactNode {
  const { data, error } = query;
  if (error instanceof ApiError && error.status === 404) {
    const text = 'It may have been deleted, or be older than the log.';
    return <Empty icon={SearchX} title="Not found" text={text} />;
  }
  if (data !== undefined) {
    return (
      <>
        {error && (
          <Box p="xs">
            <Notice tone="warn" role="status" title="This may be stale" text={error.message} />
          </Box>
        )}
        {children(data)}
      </>
    );
  }
  if (error) {
    return (
      <Empty icon={CloudOff} title="This could not be loaded" text={error.message}>
        <Button variant="default" onClick={() => void query.refetch()}>
          Try again
        </Button>
      </Empty>
    );
  }
  return (
    <Stack p="md" role="status" aria-label="Loading">
      {['55%', '85%', '70%'].map((width) => (
        <Skeleton key={width} h={16} w={width} />
      ))}
    </Stack>
  );
}
