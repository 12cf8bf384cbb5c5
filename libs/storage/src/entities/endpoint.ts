import type { EndpointUid, WorkspaceUid } from '@hookjet/records';
import { Entity } from '@mikro-orm/core';
import {
  FlagColumn,
  FractionColumn,
  JsonColumn,
  NULLABLE,
  NumberColumn,
  NumberKey,
  TextColumn,
  TimeColumn,
} from './columns';

export type EndpointScope = 'workspace' | 'user';
export type EndpointStatus = 'active' | 'disabled';
export type DisabledReason = 'manual' | 'failing' | 'gone';
export type SignatureAlgorithm = 'hmac' | 'ed25519';

/** What may be shown of an endpoint's credentials, kept in the clear so that lists open nothing. */
export interface CredentialOutline {
  headers?: string[];
  login?: true;
  oauth?: { tokenUrl: string; clientId: string; scope?: string; audience?: string };
  tls?: ('cert' | 'key' | 'ca')[];
}

@Entity({ tableName: 'endpoints' })
export class Endpoint {
  @NumberKey() uid!: EndpointUid;
  @NumberColumn() workspaceUid!: WorkspaceUid;
  @TextColumn() id!: string;
  @TextColumn(NULLABLE) name!: string | null;
  @TextColumn() description!: string;
  @TextColumn() url!: string;
  @TextColumn() scope!: EndpointScope;
  /** The owner of a user endpoint; the creator of a workspace one. */
  @TextColumn(NULLABLE) userId!: string | null;
  /** A later user with the id in `userId` is someone else. */
  @FlagColumn() creatorDeleted!: boolean;
  /** The key that created a workspace endpoint. It stays when that key is deleted. */
  @TextColumn(NULLABLE) keyId!: string | null;
  /** Null follows the workspace's. */
  @TextColumn(NULLABLE) profile!: string | null;
  @JsonColumn() eventTypes!: string[];
  @TextColumn(NULLABLE) filter!: string | null;
  @FlagColumn() ordered!: boolean;
  @FractionColumn(NULLABLE) rateLimit!: number | null;
  @JsonColumn() metadata!: Record<string, string>;
  @TextColumn() signature!: SignatureAlgorithm;
  /** The signing keys and credentials, sealed together. */
  @TextColumn() secrets!: string;
  @TextColumn(NULLABLE) publicKey!: string | null;
  /** When the last of its old secrets stops signing. */
  @TimeColumn(NULLABLE) previousSecretExpiresAt!: Date | null;
  @JsonColumn() credentialOutline!: CredentialOutline;
  @TextColumn() status!: EndpointStatus;
  @TextColumn(NULLABLE) disabledReason!: DisabledReason | null;
  @FlagColumn() suspended!: boolean;
  @NumberColumn() resumedAt!: number;
  /** Whether its id came from another sender. */
  @FlagColumn() imported!: boolean;
  @NumberColumn() createdSequence!: number;
  @NumberColumn() createdTime!: number;
  @NumberColumn() enabledSequence!: number;
  @NumberColumn() enabledTime!: number;
  @NumberColumn() enabledRevision!: number;
  @TimeColumn() createdAt!: Date;
  @TimeColumn() updatedAt!: Date;
}
