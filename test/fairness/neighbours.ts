import type { Api, Receiver, Workspace } from '../support';

/** A workspace whose endpoints are all at the receiver, under paths that begin with its id. */
export async function customerOf(
  api: Api,
  receiver: Receiver,
  endpoints: number,
  { fields, profile = {} }: { fields?: (n: number) => object; profile?: object } = {},
): Promise<Workspace> {
  const workspace = await api.createWorkspace({ profile });
  for (let n = 0; n < endpoints; n++) {
    await workspace.createEndpoint({
      url: `${receiver.origin}/${workspace.id}/${n}`,
      ...fields?.(n),
    });
  }
  return workspace;
}

/** The workspace of each request, in the order that they came. */
export const sendersAt = ({ requests }: Receiver): string[] =>
  requests.map(({ target }) => target.split('/')[1]);
