import type { EndpointCredentials } from '@hookjet/egress';
import type { Bans, Hastening } from '@hookjet/policy';
import type { Profile } from '@hookjet/profiles';
import type { EndpointUid, Position, WorkspaceUid } from '@hookjet/records';
import type { SigningKeys } from '@hookjet/signing';

/** Why an active endpoint gets nothing. Its deliveries are logged `cancelled`. */
export type Block =
  | 'webhooks_disabled'
  | 'workspace_scope_disabled'
  | 'owner_inactive'
  | 'key_deleted'
  | 'key_inactive'
  | 'key_not_admin';

export interface EndpointSecrets {
  readonly signing: SigningKeys;
  readonly credentials?: EndpointCredentials;
}

export interface EndpointSnapshot {
  readonly uid: EndpointUid;
  readonly id: string;
  readonly url: string;
  readonly scope: 'workspace' | 'user';
  readonly userId: string | null;
  readonly keyId: string | null;
  /** Its own profile, or else its workspace's; always the current version. */
  readonly profile: Profile;
  /** The same object as `profile`, unless it has one of its own. */
  readonly workspaceProfile: Profile;
  /** Names and patterns; empty for all. */
  readonly eventTypes: readonly string[];
  readonly filter: string | null;
  readonly ordered: boolean;
  readonly rateLimit: number | null;
  /** Over all of its workspace's endpoints. */
  readonly workspaceRateLimit: number | null;
  /** It, its workspace or the whole installation is suspended, so its deliveries wait. */
  readonly suspended: boolean;
  /** When the last of those suspensions ended, or 0. */
  readonly resumedAt: number;
  /** The times at which its waiting retries were made due, oldest first, while any may still wait. */
  readonly hastenings: readonly Hastening[];
  readonly active: boolean;
  readonly blockedBy: Block | null;
  /** Events before this marker are not its own. */
  readonly created: Position;
  /** Events before this marker came while it was off. */
  readonly enabled: Position;
  /** The revision that last enabled it. Deliveries made under an earlier one are cancelled. */
  readonly enabledRevision: number;
  /** Decrypts on first use. Throws if this process lacks the key. */
  secrets(): EndpointSecrets;
}

/** A workspace as it stood at one revision. A change gives a new snapshot. */
export interface WorkspaceSnapshot {
  readonly uid: WorkspaceUid;
  readonly id: string;
  readonly name: string;
  readonly externalId: string | number | null;
  /** Events a second. */
  readonly ingestLimit: number | null;
  readonly revision: number;
  /** Always the current version. */
  readonly profile: Profile;
  readonly endpoints: ReadonlyMap<EndpointUid, EndpointSnapshot>;
  /** The marker of the latest change to who gets its events, while earlier events may still come. */
  readonly routingChanged: Position | null;
  /** Its events that must not be sent, if any. It is the same object until they may have changed. */
  readonly bans: Bans | null;
  /** The same workspace with these fields, by table and id, put back. */
  rewound(earlier: ReadonlyMap<string, object>): WorkspaceSnapshot;
}
