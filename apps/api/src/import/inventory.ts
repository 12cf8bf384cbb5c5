import type { WorkspaceUid } from '@hookjet/records';
import { hashToken } from '@hookjet/secrets';
import { type ApiKey, type Endpoint, Workspace } from '@hookjet/storage';
import type { EntityManager } from '@mikro-orm/postgresql';
import type { ImportedWorkspace } from './import-fields';

export type KnownKey = Pick<ApiKey, 'workspaceUid' | 'id' | 'userId' | 'tokenHash'>;
type KnownUser = Pick<ApiKey, 'workspaceUid' | 'id'>;
type KnownEndpoint = Pick<Endpoint, 'workspaceUid' | 'id' | 'url' | 'imported'>;

/** What one workspace has. A plan adds to it as it goes. */
export class Holdings {
  readonly users = new Set<string>();
  readonly keys = new Map<string, KnownKey>();
  readonly endpoints = new Map<string, Pick<Endpoint, 'imported'>>();
  readonly urls = new Set<string>();

  constructor(readonly workspace: Workspace) {}
}

export interface Inventory {
  /** By workspace id. */
  readonly holdings: Map<string, Holdings>;
  /** By the hash of the token, from any workspace: a token names its workspace. */
  readonly tokens: Map<string, KnownKey>;
}

const KEY_COLUMNS = 'id, user_id as "userId", token_hash as "tokenHash"';

/** Five queries, however much is imported. */
export async function takeInventory(
  em: EntityManager,
  inputs: ImportedWorkspace[],
): Promise<Inventory> {
  const select = async <Row extends object>(
    columns: string,
    table: string,
    column: string,
    values: unknown[],
  ): Promise<Row[]> =>
    values.length === 0
      ? []
      : em.execute<Row[]>(
          `select workspace_uid::float8 as "workspaceUid", ${columns} from ${table} where ${column} in (?)`,
          [values],
        );

  const workspaces = await em.find(Workspace, { id: inputs.map(({ id }) => id) });
  const byUid = new Map<WorkspaceUid, Holdings>(
    workspaces.map((each) => [each.uid, new Holdings(each)]),
  );
  const owned = <Row extends object>(columns: string, table: string): Promise<Row[]> =>
    select<Row>(columns, table, 'workspace_uid', [...byUid.keys()]);

  for (const user of await owned<KnownUser>('id', 'users'))
    byUid.get(user.workspaceUid)?.users.add(user.id);
  for (const key of await owned<KnownKey>(KEY_COLUMNS, 'api_keys'))
    byUid.get(key.workspaceUid)?.keys.set(key.id, key);
  for (const endpoint of await owned<KnownEndpoint>('id, url, imported', 'endpoints')) {
    const holdings = byUid.get(endpoint.workspaceUid);
    holdings?.endpoints.set(endpoint.id, endpoint);
    holdings?.urls.add(endpoint.url);
  }

  const hashes = inputs
    .flatMap(({ keys = [] }) => keys)
    .flatMap(({ token, token_sha256: hash }) =>
      token ? hashToken(token) : (hash?.toLowerCase() ?? []),
    );
  const tokens = await select<KnownKey>(KEY_COLUMNS, 'api_keys', 'token_hash', hashes);
  return {
    holdings: new Map([...byUid.values()].map((each) => [each.workspace.id, each])),
    tokens: new Map(tokens.map((key) => [key.tokenHash, key])),
  };
}
