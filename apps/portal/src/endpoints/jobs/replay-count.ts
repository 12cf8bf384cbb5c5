import type { Schemas } from '@hookjet/api-types';
import { skipToken, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useWorkspaceRequest } from '../../api/hooks';
import { useWorkspaceId } from '../../api/surroundings';
import type { Endpoint } from '../../api/types';
import { count } from '../../ui/wording';
import type { ReplayInput } from './replay-choice';

export const REPLAYS = 'POST /v1/workspaces/{ws}/endpoints/{id}/replays';

export type ReplayCount = Schemas['ReplayDryRunView'];

/** A dry run. It can take seconds, so unlike other reads it is not repeated after every change. */
export function useReplayCount(
  { id, event_types, filter }: Endpoint,
  input: ReplayInput | undefined,
): UseQueryResult<ReplayCount> {
  const send = useWorkspaceRequest();
  const read = async (): Promise<ReplayCount> =>
    (await send(REPLAYS, { path: { id }, body: { ...input, dry_run: true } })) as ReplayCount;
  return useQuery({
    queryKey: ['replay count', useWorkspaceId(), id, event_types, filter, input],
    queryFn: input ? read : skipToken,
    staleTime: Infinity,
    gcTime: 0,
  });
}

export const howMany = ({ total, may_find_more }: ReplayCount, what = 'event'): string =>
  `${may_find_more ? 'At least ' : ''}${count(total, what)}`;
