import { type Profile, randomText } from '@hookjet/profiles';
import type { WorkspaceUid } from '@hookjet/records';
import { hashToken } from '@hookjet/secrets';
import type { ApiKey, FieldChange } from '@hookjet/storage';
import { Flag, given, Id, Problem, Text, TextList, Time } from '../../http';
import { type Audited, changesBetween } from '../audit/field-changes';

const optional = true;
const nullable = true;

const TOKEN = { test: /^[!-~]+$/, message: 'must be printable ASCII without spaces' };
const SHA256 = { test: /^[0-9a-f]{64}$/i, message: 'must be 64 hex digits' };

export class KeySettings {
  @Text({ optional, nullable, max: 255 }) name?: string | null;

  @Flag({ optional, description: 'Counts only while its user is an admin too. By default, false' })
  admin?: boolean;

  @Flag({ optional, description: 'It may read, but no secret. By default, false' })
  read_only?: boolean;

  @TextList({
    optional,
    nullable,
    maxItems: 100,
    min: 1,
    max: 128,
    description: 'Only where the profile demands one for sending again. All, if null or absent',
  })
  scopes?: string[] | null;

  @Flag({ optional, description: 'By default, true' }) active?: boolean;
}

export class CreateKey extends KeySettings {
  @Id() user_id!: string;
  @Id({ optional, description: 'An id to keep' }) id?: string;
  @Text({ optional, min: 8, max: 2048, pattern: TOKEN, description: 'A token to keep' })
  token?: string;

  @Text({
    optional,
    pattern: SHA256,
    description: 'A token to keep, of which you have only the hash',
  })
  token_sha256?: string;
}

export class KeyView {
  @Text() id!: string;
  @Text({ nullable }) name!: string | null;
  @Text() user_id!: string;
  @Flag() admin!: boolean;
  @Flag() read_only!: boolean;
  @TextList({ nullable }) scopes!: string[] | null;
  @Flag() active!: boolean;
  @Time() created_at!: Date;
}

export class CreatedKey extends KeyView {
  @Text({ nullable, description: 'Shown only here. Null if only its hash was given' })
  token!: string | null;
}

export const newKeyId = (): string => `key_${randomText.alphanumeric(20)}`;

/** 40 alphanumerics are 238 bits. The prefix tells a secret scanner what it has found. */
export const newToken = (prefix: string): string => prefix + randomText.alphanumeric(40);

export function keyColumns({
  name,
  admin,
  read_only,
  scopes,
  active,
}: KeySettings): Partial<ApiKey> {
  return given({ name, admin, readOnly: read_only, scopes, active });
}

export function tokenHashOf({ token, token_sha256: hash }: CreateKey): string | undefined {
  return token ? hashToken(token) : hash?.toLowerCase();
}

export function newKey(
  workspaceUid: WorkspaceUid,
  input: CreateKey,
  operatorKey: string | undefined,
): ApiKey {
  const { token, token_sha256: hash } = input;
  if (token && hash) throw Problem.field('token_sha256', 'cannot be given together with token');
  const tokenHash = tokenHashOf(input);
  if (!tokenHash) throw Problem.field('token', 'or token_sha256 is required');
  if (operatorKey && tokenHash === hashToken(operatorKey))
    throw Problem.field('token', 'is the operator key');
  return {
    workspaceUid,
    id: input.id ?? newKeyId(),
    userId: input.user_id,
    tokenHash,
    name: null,
    admin: false,
    readOnly: false,
    scopes: null,
    active: true,
    ...keyColumns(input),
    createdAt: new Date(),
  };
}

export function keyView(key: ApiKey): KeyView {
  const { id, name, userId, admin, readOnly, scopes, active, createdAt } = key;
  return {
    id,
    name,
    user_id: userId,
    admin,
    read_only: readOnly,
    scopes,
    active,
    created_at: createdAt,
  };
}

type Scopes = readonly string[] | null;

/**
 * Where nothing demands a scope, a key that lists some looks limited and is not. A key may keep
 * those that it `had`. `profiles` are the workspace's and its endpoints' own.
 */
export function requireScopesUsed(
  scopes: Scopes | undefined,
  had: Scopes,
  profiles: readonly Profile[],
): void {
  if (!scopes || (had && scopes.every((scope) => had.includes(scope)))) return;
  if (profiles.some(({ retryScope }) => retryScope !== null)) return;
  throw Problem.field(
    'scopes',
    "would limit nothing, since this workspace's profile demands none; for a key that only reads, give read_only",
  );
}

/** With nothing before it, how a new key differs from the defaults. */
export function keyChanges(before: ApiKey | undefined, after: ApiKey): FieldChange[] {
  const audited = ({ name, admin, readOnly, scopes, active }: ApiKey): Audited => ({
    name,
    admin,
    read_only: readOnly,
    scopes,
    active,
  });
  const defaults = { admin: false, read_only: false, active: true };
  return changesBetween(before ? audited(before) : defaults, audited(after));
}
