import { completed } from '../erasure/jobs';
import { type Json, succeeded, type Workspace } from '../support';

export const startWithdrawal = ({ api, id }: Workspace, selection: object): Promise<Json> =>
  succeeded(api.post('/v1/withdrawals', { workspaces: [id], ...selection }));

export const withdraw = async (workspace: Workspace, selection: object): Promise<Json> =>
  completed(workspace.api, await startWithdrawal(workspace, selection));

/** Every other event is wrong, from the first. */
export const wrongOrRight = (n: number): object => ({
  id: `e${n}`,
  type: n % 2 ? 'thing.right' : 'thing.wrong',
  data: { n },
});

export const WRONG = { event_types: ['thing.wrong'] };

export const rights = (ids: string[]): string[] => ids.filter((_, n) => n % 2 === 1);
