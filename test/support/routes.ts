import { succeeded, type Api } from './api';

export interface Route {
  method: string;
  /** With its parameters in braces. */
  path: string;
}

/** Every route that the OpenAPI document describes, so that a test also covers later ones. */
export async function documentedRoutes(api: Api): Promise<Route[]> {
  const { paths } = await succeeded(api.get('/openapi.json'));
  return Object.entries<object>(paths).flatMap(([path, operations]) =>
    Object.keys(operations).map((method) => ({ method: method.toUpperCase(), path })),
  );
}
