import { Box, Button, Loader, Skeleton, Stack } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import { CloudOff, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { ApiError } from '../api/api-error';
import { Empty } from './empty';
import { Notice } from './notice';
import classes from './ui.module.css';

interface Props<T> {
  readonly query: UseQueryResult<T>;
  /** Once loaded it stays as it is, whatever a refresh meets: for a form, or inside another. */
  readonly quiet?: boolean;
  readonly children: (data: T) => ReactNode;
}

/**
 * The loading and error states of a read. What was loaded stays up while a refresh fails. The
 * answer to another query is never shown: it only keeps its room, so that the page does not jump.
 */
export function Loaded<T>({ query, quiet, children }: Props<T>): ReactNode {
  const { data, error, isPlaceholderData: isOutdated } = query;
  if (error instanceof ApiError && error.status === 404 && !(quiet && data)) {
    const text = 'It may have been deleted, or be older than the log.';
    return <Empty icon={SearchX} title="Not found" text={text} />;
  }
  if (data !== undefined) {
    return (
      <>
        {error && !quiet && (
          <Box p="xs">
            <Notice tone="warn" role="status" title="This may be stale" text={error.message} />
          </Box>
        )}
        {isOutdated && (
          <Loader className={classes.loader} size="sm" role="status" aria-label="Loading" />
        )}
        <div className={classes.loaded} data-outdated={isOutdated}>
          {children(data)}
        </div>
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
