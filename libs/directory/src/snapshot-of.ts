import { type Ban, Bans, type Hastening } from '@hookjet/policy';
import type { Profile } from '@hookjet/profiles';
import type { EndpointUid, Position } from '@hookjet/records';
import type { Keyring } from '@hookjet/secrets';
import { type EndpointScope, externalIdOf, type Suspension } from '@hookjet/storage';
import { type BlockFacts, blockOf } from './block';
import { openSecrets } from './endpoint-secrets';
import type { EndpointRow, Standing, WorkspaceRow } from './queries';
import type { Block, EndpointSecrets, EndpointSnapshot, WorkspaceSnapshot } from './snapshot';

/** What a snapshot looks up when it is used, because it can change without a new revision. */
export interface Lookups {
  readonly keyring: Keyring;
  profile(name: string): Profile;
  installation(): Readonly<Suspension>;
  banned(): readonly Ban[];
}

class LoadedEndpoint implements EndpointSnapshot {
  readonly uid: EndpointUid;
  readonly id: string;
  readonly url: string;
  readonly scope: EndpointScope;
  readonly userId: string | null;
  readonly keyId: string | null;
  readonly eventTypes: readonly string[];
  readonly filter: string | null;
  readonly ordered: boolean;
  readonly rateLimit: number | null;
  readonly workspaceRateLimit: number | null;
  readonly hastenings: readonly Hastening[];
  readonly active: boolean;
  readonly created: Position;
  readonly enabled: Position;
  readonly enabledRevision: number;
  // Truly private, so that logging a snapshot cannot print them.
  readonly #row: EndpointRow;
  readonly #workspace: WorkspaceRow;
  readonly #lookups: Lookups;
  #secrets?: EndpointSecrets;

  constructor(row: EndpointRow, workspace: WorkspaceRow, lookups: Lookups) {
    this.#row = row;
    this.#workspace = workspace;
    this.#lookups = lookups;
    this.uid = row.uid;
    this.id = row.id;
    this.url = row.url;
    this.scope = row.scope;
    this.userId = row.userId;
    this.keyId = row.keyId;
    this.eventTypes = row.eventTypes;
    this.filter = row.filter;
    this.ordered = row.ordered;
    this.rateLimit = row.rateLimit;
    this.workspaceRateLimit = workspace.rateLimit;
    this.hastenings = row.hastenings;
    this.active = row.status === 'active';
    this.created = row.created;
    this.enabled = row.enabled;
    this.enabledRevision = row.enabledRevision;
  }

  get profile(): Profile {
    return this.#lookups.profile(this.#row.profile ?? this.#workspace.profile);
  }

  get suspended(): boolean {
    return (
      this.#row.suspended || this.#workspace.suspended || this.#lookups.installation().suspended
    );
  }

  get resumedAt(): number {
    const { resumedAt } = this.#lookups.installation();
    return Math.max(this.#row.resumedAt, this.#workspace.resumedAt, resumedAt);
  }

  get blockedBy(): Block | null {
    const { owner, key, keyOwner } = this.#row;
    const workspace: BlockFacts['workspace'] = this.#workspace;
    return blockOf({ endpoint: this, workspace, owner, key, keyOwner, profile: this.profile });
  }

  secrets(): EndpointSecrets {
    return (this.#secrets ??= openSecrets(this.#lookups.keyring, this.#row));
  }
}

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
  row: WorkspaceRow,
  revision: number,
  lookups: Lookups,
): WorkspaceSnapshot {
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
    endpoints: new Map(
      row.endpoints.map((endpoint) => [endpoint.uid, new LoadedEndpoint(endpoint, row, lookups)]),
    ),
    routingChanged: row.routingChanged,
    get bans(): Bans | null {
      if (byOperator !== lookups.banned()) {
        byOperator = lookups.banned();
        bans = Bans.of(row.uid, [...row.banned, ...byOperator], row.listed);
      }
      return bans;
    },
    rewound: (earlier) => snapshotOf(rewind(row, earlier), revision, lookups),
  };
}
