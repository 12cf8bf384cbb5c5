import { headers as natsHeaders, type NatsConnection, type StreamConfig } from 'nats';
import { type Api, type Json, startReceiver, succeeded, uniqueName, until } from '../support';

/** A workspace whose one endpoint is ordered. Its events are numbered by `data.n`. */
export async function createCustomer(api: Api, fields?: object) {
  const [workspace, receiver] = await Promise.all([api.createWorkspace(fields), startReceiver()]);
  await workspace.createEndpoint({ url: receiver.url, ordered: true });
  const numbers = (): number[] => receiver.requests.map((request) => request.json().data.n);
  return {
    workspace,
    receiver,
    numbers,
    event: (n: number, more: object = {}) => workspace.event({ data: { n }, ...more }),
    /** All that has come, once that one has. */
    async upTo(n: number): Promise<number[]> {
      await receiver.waitFor(1, { where: (each) => each.json().data.n === n, timeout: 60_000 });
      return numbers();
    },
  };
}

export const upFrom = (first: number, length: number): number[] =>
  Array.from({ length }, (_, index) => first + index);

/** A stream of the provider's own, and the source of the same name that may read it. */
export async function createStream(
  api: Api,
  nats: NatsConnection,
  config: Partial<StreamConfig> = {},
) {
  const name = uniqueName('orders');
  const manager = await nats.jetstreamManager();
  const make = () => manager.streams.add({ name, subjects: [`${name}.>`], ...config });
  await make();
  const path = `/v1/sources/${name}`;
  const read = (): Promise<Json> => succeeded(api.get(path));
  const publish = (message: Json, { subject = 'all', headers = {} } = {}) => {
    const sent = natsHeaders();
    for (const [header, value] of Object.entries<string>(headers)) sent.set(header, value);
    const isBytes = typeof message === 'string' || Buffer.isBuffer(message);
    const body = isBytes ? message : JSON.stringify(message);
    return nats.jetstream().publish(`${name}.${subject}`, body, { headers: sent });
  };
  return {
    name,
    path,
    manager,
    make,
    read,
    publish,
    publishAll: (messages: Json[]) => Promise.all(messages.map((each) => publish(each))),
    put: (fields: object = {}) => api.put(path, { stream: name, ...fields }),
    caughtUp: () => until(async () => (await read()).lag === 0, { what: `${name} to be read` }),
    refusals: (count: number): Promise<Json[]> =>
      until(async () => {
        const found = await api.list('/v1/refusals', { source: name });
        return found.length >= count && found.reverse();
      }),
  };
}
