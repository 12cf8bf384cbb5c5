import type { ApiClient } from '../client/api-client';

export const WORKSPACE = 'demo';
const USER = 'demo-admin';
const PRODUCER_KEY_NAME = 'hookjet up --demo';

export interface DemoWorkspace {
  /** Both endpoints', since the failing one can be mended in the portal. */
  secrets: string[];
  producerToken: string;
  portalUrl: string;
}

/** Makes the workspace, or points the one from an earlier run at this run's receiver. */
export async function prepareWorkspace(client: ApiClient, origin: string): Promise<DemoWorkspace> {
  const path = { ws: WORKSPACE };
  await client.send('PUT /v1/workspaces/{ws}', {
    path,
    body: { name: 'Demo', webhooks_enabled: true, workspace_scope_enabled: true },
  });
  await client.send('PUT /v1/workspaces/{ws}/users/{user}', {
    path: { ...path, user: USER },
    body: { name: 'Demo admin', admin: true, active: true },
  });

  const existing = (await client.list('GET /v1/workspaces/{ws}/endpoints', { path })).data;
  const putEndpoint = async (name: string, url: string): Promise<string> => {
    const earlier = existing.find((endpoint) => endpoint.name === name);
    const { id } = await (earlier
      ? client.send('PATCH /v1/workspaces/{ws}/endpoints/{id}', {
          path: { ...path, id: earlier.id },
          body: { url, status: 'active', event_types: [], filter: null },
        })
      : client.send('POST /v1/workspaces/{ws}/endpoints', { path, body: { name, url } }));
    const key = await client.send('POST /v1/workspaces/{ws}/endpoints/{id}/secret', {
      path: { ...path, id },
    });
    return key.secret ?? key.public_key ?? '';
  };
  const secrets = [
    await putEndpoint('Healthy receiver', `${origin}/healthy`),
    await putEndpoint('Failing receiver', `${origin}/failing`),
  ];

  const body = { user_id: USER, expires_in: '24h' };
  const { url } = await client.send('POST /v1/workspaces/{ws}/portal-links', { path, body });
  return { secrets, portalUrl: url, producerToken: await newProducerToken(client) };
}

/** It is printed, so it can do nothing but publish to the demo, and only until the next run. */
async function newProducerToken(client: ApiClient): Promise<string> {
  for (const { id, name } of (await client.list('GET /v1/producer-keys', {})).data) {
    if (name === PRODUCER_KEY_NAME)
      await client.send('DELETE /v1/producer-keys/{id}', { path: { id } });
  }
  const body = { name: PRODUCER_KEY_NAME, workspaces: [WORKSPACE] };
  return (await client.send('POST /v1/producer-keys', { body })).token;
}
