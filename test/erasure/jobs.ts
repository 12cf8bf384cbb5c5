import { type Api, type Json, succeeded, until, type Workspace } from '../support';

export const startErasure = (workspace: Workspace, selection: object): Promise<Json> =>
  succeeded(workspace.api.post(`${workspace.path}/erasures`, selection));

export const readJob = (api: Api, { id }: Json): Promise<Json> =>
  succeeded(api.get(`/v1/jobs/${id}`));

export const completed = (api: Api, job: Json): Promise<Json> =>
  until(async () => await readJob(api, job).then((now) => now.state === 'completed' && now), {
    what: `${job.id} to be completed`,
  });

export const erase = async (workspace: Workspace, selection: object): Promise<Json> =>
  completed(workspace.api, await startErasure(workspace, selection));

export const eventsOf = ({ api, path }: Workspace): Promise<Json[]> => api.list(`${path}/events`);

export const erasedIn = async (workspace: Workspace): Promise<string[]> =>
  (await eventsOf(workspace)).flatMap(({ id, erased }) => (erased ? id : [])).sort();

export const logged = (workspace: Workspace, count: number, state: string): Promise<unknown> =>
  until(async () => (await workspace.deliveries({ state })).length === count, {
    what: `${count} deliveries to be ${state}`,
  });

export const suspend = ({ api, path }: Workspace, suspended: boolean): Promise<unknown> =>
  succeeded(api.patch(path, { suspended }));

/** Every other event is ann's. */
export const annOrBob = (n: number): object => ({
  id: `e${n}`,
  recipients: [{ user_id: n % 2 ? 'bob' : 'ann' }],
});

export const bobs = (ids: string[]): string[] => ids.filter((_, n) => n % 2 === 1);
