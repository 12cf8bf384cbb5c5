import { type Ban, Bans } from '@hookjet/policy';
import type { Profile } from '@hookjet/profiles';
import type { EndpointUid } from '@hookjet/records';
import { externalIdOf } from '@hookjet/storage';
import { LoadedEndpoint, type Lookups } from './loaded-endpoint';
import type { Standing, WorkspaceRow } from './queries';
import type { WorkspaceSnapshot } from './snapshot';

function rewind(row: WorkspaceRow, earlier: ReadonlyMap<string, object>): WorkspaceRow {
  const standing = (table: string, now: Standing | null): Standing | null =>
    now && { ...now, ...earlier.get(`${table} ${now.id}`) };
  const endpoints = row.endpoints.map((endpoint) => ({
    ...endpoint,
    ...earlier.get(`endpoints ${endpoint.uid}`),
    owner: standing('users', endpoint.owner),
    key: standing('api_keys', endpoint.key),
    keyOwner: standing('users', endpoint.keyOwner),
  }));
  return { ...row, ...earlier.get(`workspaces ${row.id}`), endpoints };
}

export function snapshotOf(
  { endpoints: endpointRows, ...row }: WorkspaceRow,
  revision: number,
  lookups: Lookups,
): WorkspaceSnapshot {
  const endpoints = new Map<EndpointUid, LoadedEndpoint>();
  let last: LoadedEndpoint | undefined;
  for (const each of endpointRows)
    endpoints.set(each.uid, (last = new LoadedEndpoint(each, row, lookups, last)));
  let byOperator: readonly Ban[] | undefined;
  let bans: Bans | null = null;
  return {
    uid: row.uid,
    id: row.id,
    name: row.name,
    externalId: externalIdOf(row),
    ingestLimit: row.ingestLimit,
    revision,
    get profile(): Profile {
      return lookups.profile(row.profile);
    },
    endpoints,
    routingChanged: row.routingChanged,
    get bans(): Bans | null {
      if (byOperator !== lookups.banned()) {
        byOperator = lookups.banned();
        bans = Bans.of(row.uid, [...row.banned, ...byOperator], row.listed);
      }
      return bans;
    },
    rewound(earlier): WorkspaceSnapshot {
      const whole = { ...row, endpoints: [...endpoints.values()].map((each) => each.toRow()) };
      return snapshotOf(rewind(whole, earlier), revision, lookups);
    },
  };
}
