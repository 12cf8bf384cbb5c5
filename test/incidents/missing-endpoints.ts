import { type Api, type Json, startReceiver, succeeded, until } from '../support';

export const SINCE_EVER = { since: '2020-01-01T00:00:00Z' };

/** A workspace with an endpoint that has missed `count` events, since it was off. It still is. */
export async function missingEndpoint(api: Api, count: number, fields?: (n: number) => object) {
  const ws = await api.createWorkspace();
  const receiver = await startReceiver();
  const endpoint = await ws.createEndpoint({ url: receiver.url, status: 'disabled' });
  const path = `${ws.path}/endpoints/${endpoint.id}`;
  const ids = await ws.publishMany(count, fields);
  await until(async () => (await ws.counts()).cancelled === count);
  const turnOn = (others = {}) => succeeded(api.patch(path, { status: 'active', ...others }));
  return { ws, receiver, endpoint, path, ids, turnOn };
}

export const endOf = (api: Api, { id }: Json): Promise<Json> =>
  until(async () => {
    const job = await succeeded(api.get(`/v1/jobs/${id}`));
    return job.state !== 'running' && job;
  });
