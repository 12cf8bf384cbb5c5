import { type Api, startReceiver } from '../support';

/** A workspace with an ordered endpoint, whose events are told apart by a number. */
export async function createCustomer(api: Api, fields: Record<string, unknown> = {}) {
  const receiver = await startReceiver();
  const workspace = await api.createWorkspace(fields);
  await workspace.createEndpoint({ url: receiver.url, ordered: true });
  return {
    workspace,
    receiver,
    event: (n: number, more: object = {}): object => workspace.event({ data: { n, ...more } }),
    /** The numbers that have arrived, once this one has. */
    async upTo(last: number): Promise<number[]> {
      await receiver.waitFor(1, { where: (request) => request.json().data.n === last });
      return receiver.requests.map((request) => request.json().data.n);
    },
  };
}

export const numbers = (count: number): number[] => [...Array(count).keys()];
