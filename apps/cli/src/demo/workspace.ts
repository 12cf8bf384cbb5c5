import { route, type ApiClient } from '../client/api-client';

export const WORKSPACE = 'demo';
const PATH = `/v1/workspaces/${WORKSPACE}`;
const USER = 'demo-admin';
const PRODUCER_KEY_NAME = 'hookjet up --demo';

interface Named {
  id: string;
  name: string | null;
}

export interface DemoWorkspace {
  /** Both endpoints', since the failing one can be mended in the portal. */
  secrets: string[];
  producerToken: string;
  portalUrl: string;
}

/** Makes the workspace, or points the one from an earlier run at this run's receiver. */
export async function prepareWorkspace(client: ApiClient, origin: string): Promise<DemoWorkspace> {
  await client.send('PUT', PATH, {
    name: 'Demo',
    webhooks_enabled: true,
    workspace_scope_enabled: true,
  });
  await client.send('PUT', `${PATH}/users/${USER}`, {
    name: 'Demo admin',
    admin: true,
    active: true,
  });

  const existing = (await client.list<Named>(`${PATH}/endpoints`)).data;
  const putEndpoint = async (name: string, url: string): Promise<string> => {
    const id = existing.find((endpoint) => endpoint.name === name)?.id;
    const endpoint = await (id === undefined
      ? client.send<Named>('POST', `${PATH}/endpoints`, { name, url })
      : client.send<Named>('PATCH', PATH + route`/endpoints/${id}`, {
          url,
          status: 'active',
          event_types: [],
          filter: null,
        }));
    const secretPath = PATH + route`/endpoints/${endpoint.id}/secret`;
    return (await client.send<{ secret: string }>('POST', secretPath)).secret;
  };
  const secrets = [
    await putEndpoint('Healthy receiver', `${origin}/healthy`),
    await putEndpoint('Failing receiver', `${origin}/failing`),
  ];

  const link = { user_id: USER, expires_in: '24h' };
  const { url } = await client.send<{ url: string }>('POST', `${PATH}/portal-links`, link);
  return { secrets, portalUrl: url, producerToken: await newProducerToken(client) };
}

/** It is printed, so it can do nothing but publish to the demo, and only until the next run. */
async function newProducerToken(client: ApiClient): Promise<string> {
  for (const { id, name } of (await client.list<Named>('/v1/producer-keys')).data) {
    if (name === PRODUCER_KEY_NAME) await client.send('DELETE', route`/v1/producer-keys/${id}`);
  }
  const key = { name: PRODUCER_KEY_NAME, workspaces: [WORKSPACE] };
  return (await client.send<{ token: string }>('POST', '/v1/producer-keys', key)).token;
}
