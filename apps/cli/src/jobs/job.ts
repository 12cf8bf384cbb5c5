import type { Schemas } from '@hookjet/client';
import type { ApiClient } from '../client/api-client';
import { Failure } from '../failure';

export type Job = Schemas['JobDetail'];

/** A workspace's key reaches a job only under that workspace. */
export type JobAddress = Pick<Job, 'id' | 'workspace'>;

/** What a job's `total` and `done` count. */
export const UNITS: Record<Job['kind'], readonly [one: string, many: string]> = {
  erasure: ['event', 'events'],
  withdrawal: ['event', 'events'],
  replay: ['event', 'events'],
  recovery: ['delivery', 'deliveries'],
  retry_waiting: ['retry', 'retries'],
};

export const amount = (count: number, kind: Job['kind']): string =>
  `${count} ${UNITS[kind][count === 1 ? 0 : 1]}`;

export const readJob = (api: ApiClient, { id, workspace: ws }: JobAddress): Promise<Job> =>
  ws === null
    ? api.send('GET /v1/jobs/{id}', { path: { id } })
    : api.send('GET /v1/workspaces/{ws}/jobs/{id}', { path: { ws, id } });

const quoted = (word: string): string =>
  /^[\w.:@/-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

/** As it can be pasted into a shell. */
export const commandFor = (verb: string, { id, workspace }: JobAddress): string =>
  `hookjet jobs ${verb} ${id}${workspace === null ? '' : ` --workspace ${quoted(workspace)}`}`;

/** For jobs that have ended. */
export function requireCompleted(jobs: readonly Job[]): void {
  const faults = jobs.flatMap(({ id, kind, state, reason, done, total }) => {
    if (state === 'completed') return [];
    const end = state === 'failed' ? 'failed' : 'was cancelled';
    return `${id} ${end} after ${done} of ${amount(total, kind)}${reason ? `: ${reason}` : ''}`;
  });
  if (faults.length > 0) throw new Failure(faults.join('\n'));
}
