import type { Ban, Hastening } from '@hookjet/policy';
import type { Profile } from '@hookjet/profiles';
import type { EndpointUid, Position } from '@hookjet/records';
import type { Keyring } from '@hookjet/secrets';
import type { EndpointScope, Suspension } from '@hookjet/storage';
import { LRUCache } from 'lru-cache';
import { blockOf } from './block';
import { openSecrets } from './endpoint-secrets';
import type { EndpointRow, Standing, WorkspaceRow } from './queries';
import type { Block, EndpointSecrets, EndpointSnapshot } from './snapshot';

/** What a snapshot looks up when it is used, because it can change without a new revision. */
export interface Lookups {
  readonly keyring: Keyring;
  profile(name: string): Profile;
  installation(): Readonly<Suspension>;
  banned(): readonly Ban[];
}

export type WorkspaceFields = Omit<WorkspaceRow, 'endpoints'>;

const NO_HASTENINGS: readonly Hastening[] = [];

/** Most endpoints subscribe to one of a few lists. */
const knownLists = new LRUCache<string, readonly string[]>({
  maxSize: 1024 * 1024,
  sizeCalculation: (_, key) => 64 + key.length,
});

function sharedList(eventTypes: readonly string[]): readonly string[] {
  const key = eventTypes.join(' ');
  const known = knownLists.get(key);
  if (!known) knownLists.set(key, eventTypes);
  return known ?? eventTypes;
}

const sharedPosition = (own: Position, other: Position | undefined): Position =>
  other?.sequence === own.sequence && other.time === own.time ? other : own;

/**
 * A process can have hundreds of thousands, and each full collection of garbage visits all that they
 * hold. So it keeps no row, and shares what it has in common with others.
 */
export class LoadedEndpoint implements EndpointSnapshot {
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
  readonly hastenings: readonly Hastening[];
  readonly created: Position;
  readonly enabled: Position;
  readonly enabledRevision: number;
  // Truly private, so that logging a snapshot cannot print them.
  readonly #workspace: WorkspaceFields;
  readonly #lookups: Lookups;
  readonly #status: EndpointRow['status'];
  readonly #profile: EndpointRow['profile'];
  readonly #suspended: boolean;
  readonly #resumedAt: number;
  readonly #owner: Standing | null;
  readonly #key: Standing | null;
  readonly #keyOwner: Standing | null;
  readonly #sealed: string;
  #secrets?: EndpointSecrets;

  constructor(
    row: EndpointRow,
    workspace: WorkspaceFields,
    lookups: Lookups,
    neighbour: LoadedEndpoint | undefined,
  ) {
    this.uid = row.uid;
    this.id = row.id;
    this.url = row.url;
    this.scope = row.scope;
    this.userId = row.userId;
    this.keyId = row.keyId;
    this.eventTypes = sharedList(row.eventTypes);
    this.filter = row.filter;
    this.ordered = row.ordered;
    this.rateLimit = row.rateLimit;
    this.hastenings = row.hastenings.length > 0 ? row.hastenings : NO_HASTENINGS;
    this.created = sharedPosition(row.created, neighbour?.created);
    this.enabled = sharedPosition(sharedPosition(row.enabled, neighbour?.enabled), this.created);
    this.enabledRevision = row.enabledRevision;
    this.#workspace = workspace;
    this.#lookups = lookups;
    this.#status = row.status;
    this.#profile = row.profile;
    this.#suspended = row.suspended;
    this.#resumedAt = row.resumedAt;
    this.#owner = row.owner;
    this.#key = row.key;
    this.#keyOwner = row.keyOwner;
    this.#sealed = row.secrets;
  }

  get active(): boolean {
    return this.#status === 'active';
  }

  get workspaceRateLimit(): number | null {
    return this.#workspace.rateLimit;
  }

  get profile(): Profile {
    return this.#lookups.profile(this.#profile ?? this.#workspace.profile);
  }

  get workspaceProfile(): Profile {
    return this.#lookups.profile(this.#workspace.profile);
  }

  get suspended(): boolean {
    return this.#suspended || this.#workspace.suspended || this.#lookups.installation().suspended;
  }

  get resumedAt(): number {
    const { resumedAt } = this.#lookups.installation();
    return Math.max(this.#resumedAt, this.#workspace.resumedAt, resumedAt);
  }

  get blockedBy(): Block | null {
    return blockOf({
      endpoint: this,
      workspace: this.#workspace,
      owner: this.#owner,
      key: this.#key,
      keyOwner: this.#keyOwner,
      profile: this.profile,
    });
  }

  secrets(): EndpointSecrets {
    this.#secrets ??= openSecrets(this.#lookups.keyring, { uid: this.uid, secrets: this.#sealed });
    return this.#secrets;
  }

  toRow(): EndpointRow {
    return {
      ...this,
      eventTypes: [...this.eventTypes],
      hastenings: [...this.hastenings],
      status: this.#status,
      profile: this.#profile,
      suspended: this.#suspended,
      resumedAt: this.#resumedAt,
      owner: this.#owner,
      key: this.#key,
      keyOwner: this.#keyOwner,
      secrets: this.#sealed,
    };
  }
}
