import type { WorkspaceUid } from '@hookjet/records';
import { type ApiKey, type Endpoint, type User, Workspace } from '@hookjet/storage';
import type { EntityManager } from '@mikro-orm/postgresql';
import { destinationOf } from '../endpoints';
import { tokenHashOf } from '../keys';
import type { ImportRequest } from './import-fields';
import { Receipts } from './receipts';

export type KnownKey = Pick<ApiKey, 'workspaceUid' | 'id' | 'userId' | 'tokenHash' | 'admin'>;
type KnownUser = Pick<User, 'workspaceUid' | 'id' | 'admin'>;
type KnownEndpoint = Pick<
  Endpoint,
  'workspaceUid' | 'id' | 'url' | 'imported' | 'profile' | 'keyId'
>;

/** What one workspace has. A plan adds to it as it goes. */
export class Holdings {
  readonly users = new Map<string, KnownUser>();
  readonly keys = new Map<string, KnownKey>();
  readonly endpoints = new Map<string, Pick<Endpoint, 'imported'>>();
  readonly destinations = new Set<string>();
  /** Those that its endpoints have of their own. */
  readonly profiles = new Set<string>();
  /** By the id of a key, which may be gone: the profiles of the endpoints that it created. */
  readonly profilesByKey = new Map<string, Set<string>>();

  constructor(readonly workspace: Workspace) {}

  addStored(endpoint: KnownEndpoint): void {
    const { id, url, profile, keyId } = endpoint;
    this.endpoints.set(id, endpoint);
    this.destinations.add(destinationOf(url));
    if (profile !== null) this.profiles.add(profile);
    if (keyId === null) return;
    const names = this.profilesByKey.get(keyId) ?? new Set();
    this.profilesByKey.set(keyId, names.add(profile ?? this.workspace.profile));
  }
}

export interface Inventory {
  /** By workspace id. */
  readonly holdings: Map<string, Holdings>;
  /** By the hash of the token, from any workspace: a token names its workspace. */
  readonly tokens: Map<string, KnownKey>;
  readonly receipts: Receipts;
  /** Whether what was deleted is to be created again. */
  readonly restoring: boolean;
}

const ENDPOINT_COLUMNS = 'id, url, imported, profile, key_id as "keyId"';
const KEY_COLUMNS = 'id, admin, user_id as "userId", token_hash as "tokenHash"';

/** Six queries, however much is imported. */
export async function takeInventory(
  em: EntityManager,
  { workspaces: inputs, restore_deleted: restoring = false }: ImportRequest,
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

  // First, or what another import adds meanwhile would seem to have been deleted.
  const receipts = restoring ? new Receipts() : await Receipts.read(em, inputs);
  const workspaces = await em.find(Workspace, { id: inputs.map(({ id }) => id) });
  const byUid = new Map<WorkspaceUid, Holdings>(
    workspaces.map((each) => [each.uid, new Holdings(each)]),
  );
  const owned = <Row extends object>(columns: string, table: string): Promise<Row[]> =>
    select<Row>(columns, table, 'workspace_uid', [...byUid.keys()]);

  for (const user of await owned<KnownUser>('id, admin', 'users'))
    byUid.get(user.workspaceUid)?.users.set(user.id, user);
  for (const key of await owned<KnownKey>(KEY_COLUMNS, 'api_keys'))
    byUid.get(key.workspaceUid)?.keys.set(key.id, key);
  for (const endpoint of await owned<KnownEndpoint>(ENDPOINT_COLUMNS, 'endpoints'))
    byUid.get(endpoint.workspaceUid)?.addStored(endpoint);

  const hashes = inputs.flatMap(({ keys = [] }) => keys).flatMap((key) => tokenHashOf(key) ?? []);
  const tokens = await select<KnownKey>(KEY_COLUMNS, 'api_keys', 'token_hash', hashes);
  return {
    holdings: new Map([...byUid.values()].map((each) => [each.workspace.id, each])),
    tokens: new Map(tokens.map((key) => [key.tokenHash, key])),
    receipts,
    restoring,
  };
}
