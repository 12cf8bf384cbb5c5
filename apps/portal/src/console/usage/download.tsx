import type { QueryOf } from '@hookjet/api-types';
import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { requestText } from '../../api/request';
import { BusyButton } from '../../ui/change-button';
import { toastError } from '../../ui/toast';

export type UsageQuery = Pick<
  QueryOf<'GET /v1/usage'>,
  'month' | 'bucket' | 'time_zone' | 'workspace'
>;

/** It is saved only once it has come whole, so a download that is cut short leaves no file. */
async function download(query: UsageQuery): Promise<void> {
  const text = await requestText('GET /v1/usage', { query, headers: { accept: 'text/csv' } });
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([text], { type: 'text/csv' }));
  link.download = `${['usage', query.workspace, query.month].filter(Boolean).join('-')}.csv`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Every row that the filters select, not only those on the screen. */
export function DownloadButton({ query }: { query: UsageQuery }): ReactNode {
  const { mutate, isPending } = useMutation({
    mutationFn: download,
    onError: ({ message }) => toastError({ message: `The file could not be made. ${message}` }),
  });
  return (
    <BusyButton
      size="xs"
      variant="default"
      leftSection={<Download size={14} />}
      isBusy={isPending}
      onPress={() => mutate(query)}
    >
      Download CSV
    </BusyButton>
  );
}
